"""The time and memory that Gradescope allows. Going beyond either ends the run without a word to the student."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from pathlib import Path

from auditor.core import CannotAudit

USUAL_MINUTES = 10
MINUTES_FILE = "minutes"  # in the zip, since nothing in the container tells the limit

_MIB = 1024**2
_USUAL_MEMORY = 768 * _MIB
_NO_LIMIT = 1024**5
_FOR_THE_GRADER = 160 * _MIB
_FOR_IDLE_WORKERS = 160 * _MIB  # of one job
_RUNS_OF_A_JOB = 2  # the hidden checks go on beside the tests
_AMPLE = 512 * _MIB  # A second job must leave each run this much.
_MOST_JOBS = 4  # A container sees the host's cores, and has four at most.


@dataclass(frozen=True)
class Shares:
    jobs: int
    memory: int  # of one run


def seconds_to_grade(source: Path) -> float:
    """Somewhat short of the limit, so that there is time to say why there is no grade."""
    text = (source / MINUTES_FILE).read_text("utf-8-sig", "replace").strip()
    with contextlib.suppress(ValueError):
        if 0 < (seconds := 60 * float(text)) <= 86_400:
            return seconds - min(60, seconds / 10)
    raise CannotAudit(
        f"The autograder's file `{MINUTES_FILE}` holds {text[:20]!r}.", "Write a number such as 20 in it."
    )


def share_out(memory: int, cores: int) -> Shares:
    room = memory - _FOR_THE_GRADER
    jobs = max(1, min(cores, _MOST_JOBS, room // (_FOR_IDLE_WORKERS + _RUNS_OF_A_JOB * _AMPLE)))
    each = (room // jobs - _FOR_IDLE_WORKERS) // _RUNS_OF_A_JOB
    if each < 96 * _MIB:
        raise CannotAudit(f"The container's {memory // _MIB} MB are too few.", "Give the autograder 768 MB or more.")
    return Shares(jobs, each)


def container_memory(system: Path = Path("/")) -> int:
    """The lowest limit of our control group and those above it, or else Gradescope's default."""
    groups, limits = ["/"], []
    with contextlib.suppress(OSError):
        lines = [line.split(":", 2) for line in (system / "proc/self/cgroup").read_text().splitlines()]
        groups += [line[2] for line in lines if len(line) == 3 and (not line[1] or "memory" in line[1].split(","))]
    for folder in {each for group in groups for each in (Path(group.lstrip("/")), *Path(group.lstrip("/")).parents)}:
        for file in (folder / "memory.max", "memory" / folder / "memory.limit_in_bytes"):
            with contextlib.suppress(OSError, ValueError):
                limits.append(int((system / "sys/fs/cgroup" / file).read_text()))
    return min((limit for limit in limits if 0 < limit < _NO_LIMIT), default=_USUAL_MEMORY)
