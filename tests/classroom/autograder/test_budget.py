"""The autograder's time and memory."""

import pytest
from sample_batches import write

from auditor.classroom.autograder.budget import container_memory, seconds_to_grade, share_out
from auditor.core.errors import CannotAudit

MIB = 1024**2


@pytest.mark.parametrize(
    ("groups", "limits", "expected"),
    [
        ("0::/", {"memory.max": 3072 * MIB}, 3072),
        ("0::/a/b", {"a/memory.max": 1536 * MIB, "a/b/memory.max": "max"}, 1536),
        ("4:memory:/docker/x\n3:cpu:/y", {"memory/memory.limit_in_bytes": 512 * MIB, "y/memory.max": 1}, 512),
        ("4:memory:/", {"memory/memory.limit_in_bytes": 9223372036854771712}, 768),
        ("", {}, 768),
    ],
)
def test_the_limit_of_the_container(tmp_path, groups, limits, expected):
    write(tmp_path, {"proc/self/cgroup": groups} | {f"sys/fs/cgroup/{name}": f"{n}\n" for name, n in limits.items()})

    assert container_memory(tmp_path) == expected * MIB


@pytest.mark.parametrize(("memory", "cores", "jobs"), [(768, 64, 1), (3072, 64, 2), (6144, 64, 4), (6144, 1, 1)])
def test_all_runs_at_their_limit_leave_room_for_the_grader(memory, cores, jobs):
    shares = share_out(memory * MIB, cores)

    assert shares.jobs == jobs
    assert shares.memory > 200 * MIB and 2 * jobs * shares.memory < (memory - 300) * MIB


def test_too_little_memory_is_named():
    with pytest.raises(CannotAudit, match="384 MB are too few"):
        share_out(384 * MIB, 2)


@pytest.mark.parametrize(("text", "seconds"), [("10\n", 540), ("\ufeff40\r\n", 2340), ("1", 54)])
def test_grading_stops_short_of_the_timeout(tmp_path, text, seconds):
    assert seconds_to_grade(write(tmp_path, {"minutes": text})) == seconds


@pytest.mark.parametrize("text", ["", "ten", "0", "nan"])
def test_a_timeout_that_is_none(tmp_path, text):
    with pytest.raises(CannotAudit, match="`minutes` holds"):
        seconds_to_grade(write(tmp_path, {"minutes": text}))
