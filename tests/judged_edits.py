"""Chosen edits of `lib.py`, judged as an audit would: in one series and then, for those that it leaves, one by one."""

import contextlib
import os
import sys
from collections import defaultdict
from textwrap import dedent

import pytest
from auditor.execution.reach import Trace
from sample_trees import write_tree

from auditor.checks.observation import OBSERVING
from auditor.core.records import Mutant
from auditor.engine.judge import Judge
from auditor.engine.runner import Runner
from auditor.execution.baseline import PendingBaseline
from auditor.execution.bench import open_bench
from auditor.execution.vetting import vet
from auditor.project.discover import discover
from auditor.project.model import Options

needs_fork = pytest.mark.skipif(sys.platform == "win32", reason="without fork there is only the plain engine")

IN_SERIES = "killed in series"


def mutant_of(source, number, old, new):
    before = source[: source.rindex(old)].split("\n")
    line, column = len(before), len(before[-1]) + 1
    place = {"line": line, "column": column, "end_line": line, "end_column": column + len(old)}
    function = "f" if source.split("\n")[line - 1].startswith(" ") else "<module>"
    names = {"id": str(number), "file": "lib.py", "function": function, "family": "", "operator": ""}
    return Mutant(original=old, replacement=new, **names, **place)


@contextlib.contextmanager
def baseline_of(root, files):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        # A busy machine must not make these quick tests look slow.
        patch.setattr("auditor.engine.plan._SLOW_TEST", 1.0)
        patch.setattr("auditor.engine.series._GRACE_SECONDS", 0.06)
        write_tree(root, {name: dedent(text) for name, text in files.items()})
        project = discover(root, Options(source=("lib.py",), jobs=1, python=os.environ.get("AUDIT_TEST_PYTHON")))
        with open_bench(project) as bench:
            baseline = PendingBaseline(bench, OBSERVING).result()
            assert not baseline.left_out
            assert not baseline.uncollectable
            yield bench, baseline


@contextlib.contextmanager
def engine_for(root, files, edits):
    with baseline_of(root, files) as (bench, baseline):
        mutants = [mutant_of(dedent(files["lib.py"]), number, *edit) for number, edit in enumerate(edits)]
        candidates = vet(bench.project, mutants).candidates
        assert len(candidates) == len(edits)
        yield bench, Judge(bench, baseline, Trace(bench.project, baseline)), candidates


def verdicts(root, files, *edits, screened=False):
    """For each edit, IN_SERIES or its status and the route of its last run, such as "survived warm"."""
    routes, run = defaultdict(str), Runner.run

    def noting_run(runner, lane, attempt, candidate=None):
        routes[candidate and candidate.mutant.id] = attempt.route
        return run(runner, lane, attempt, candidate)

    with pytest.MonkeyPatch.context() as patch, engine_for(root, files, edits) as (bench, engine, candidates):
        patch.setattr(Runner, "run", noting_run)
        if screened:
            patch.setattr("auditor.engine.judge.WORTH_A_RUN", 1)
            bench.do(lambda lane: engine.screen(lane, candidates))
        left = bench.do(lambda lane: engine.judge_in_series(lane, candidates))
        bench.map(engine.judge, left)
    return [
        f"{each.mutant.status} {routes[each.mutant.id]}".strip() if each in left else IN_SERIES for each in candidates
    ]
