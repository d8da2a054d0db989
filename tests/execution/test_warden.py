"""A stranger's run is bounded as a whole, here by limits that are small enough to reach quickly."""

import pytest
from sample_trees import CODE, suite_importing, write_tree

from auditor.execution import Limit, open_bench, warden
from auditor.project import Options, discover
from auditor.sandbox import unavailable

pytestmark = pytest.mark.skipif(bool(unavailable()), reason="needs confinement")

MIB = 1024**2
FORKING = "for _ in range({}):\n        if not os.fork():\n            {}; time.sleep(20); os._exit(0)"
HOGS = {
    "processes": FORKING.format(40, "pass"),
    "memory": FORKING.format(4, f"held = b'x' * {100 * MIB}"),
    "disk": f"[open(f'f{{n}}', 'wb').write(b'x' * {MIB}) for n in range(30)]",
    "disk, nameless": f"held = tempfile.TemporaryFile(); held.write(b'x' * {30 * MIB})",
    "disk, empty files": "[open(f'f{n}', 'w').close() for n in range(6000)]",
}


@pytest.fixture(autouse=True)
def _small_limits(monkeypatch):
    monkeypatch.setattr(warden, "OF_A_RUN", warden.Usage(30, 300 * MIB, 20 * MIB))


def project_that(tmp_path, does, wait=20):
    suite = f"import os, tempfile, time\n\ndef test_hog():\n    {does}\n    time.sleep({wait})\n"
    write_tree(tmp_path, {"lib.py": CODE, "test_lib.py": suite_importing("lib"), "test_hog.py": suite})
    return discover(tmp_path, Options(sandbox=True, jobs=3))


@pytest.mark.parametrize("kind", HOGS)
def test_a_run_past_its_bound_is_stopped_and_the_next_is_not(tmp_path, kind):
    with open_bench(project_that(tmp_path, HOGS[kind])) as bench:
        run = bench.do(lambda lane: lane.run("fresh", {}, Limit(15)))
        assert run.exit_code is None and kind.partition(",")[0] in run.overrun
        assert bench.do(lambda lane: lane.run("fresh", {"omit": [0]}, Limit(15))).ending() == "passed"


def test_memory_that_forks_share_counts_once(tmp_path):
    with open_bench(
        project_that(tmp_path, f"held = b'x' * {100 * MIB}\n    {FORKING.format(8, 'pass')}", 0.6)
    ) as bench:
        assert bench.do(lambda lane: lane.run("fresh", {}, Limit(15))).ending() == "passed"


def test_runs_that_are_too_much_together_are_stopped_and_none_is_blamed(tmp_path, monkeypatch):
    monkeypatch.setattr(warden, "_RUNS_AT_THEIR_BOUND", 0)
    with open_bench(project_that(tmp_path, FORKING.format(15, "pass"))) as bench:
        run = bench.do(lambda lane: lane.run("fresh", {}, Limit(15)))
    assert (run.ending(), run.overrun) == ("fault", "")
