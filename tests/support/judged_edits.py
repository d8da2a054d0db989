"""Chosen edits of `lib.py`, judged as an audit would."""

import contextlib
import os
import sys
from textwrap import dedent

import pytest
from sample_trees import write_tree

from auditor.core import Mutant, Observer
from auditor.engine import Judge
from auditor.execution import PendingBaseline, open_bench, vet
from auditor.project import Options, discover

needs_fork = pytest.mark.skipif(sys.platform == "win32", reason="without fork there is only the plain engine")

ADD = "def add(x):\n    return x + 1\n"


def project_of(source, tests, more=None):
    return {"lib.py": source, "test_lib.py": "import pytest\nimport lib\n" + dedent(tests), **(more or {})}


def mutant_of(source, number, old, new):
    """Of the last `old` in the source."""
    before = source[: source.rindex(old)].split("\n")
    line, column = len(before), len(before[-1]) + 1
    place = {"line": line, "column": column, "end_line": line, "end_column": column + len(old)}
    names = {"id": str(number), "file": "lib.py", "function": "", "family": "", "operator": ""}
    return Mutant(original=old, replacement=new, **names, **place)


@contextlib.contextmanager
def baseline_of(root, files, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        write_tree(root, {name: dedent(text) for name, text in files.items()})
        python = os.environ.get("AUDIT_TEST_PYTHON")  # another interpreter, which needs only pytest
        with open_bench(discover(root, Options(source=("lib.py",), jobs=1, python=python, **options))) as bench:
            baseline = PendingBaseline(bench).result()
            assert not baseline.left_out
            assert not baseline.uncollectable
            yield bench, baseline


@contextlib.contextmanager
def judge_of(root, files, edits, switched_off=(), **settings):
    with baseline_of(root, files, switched_off=switched_off) as (bench, baseline):
        mutants = [mutant_of(dedent(files["lib.py"]), number, *edit) for number, edit in enumerate(edits)]
        candidates = vet(bench.project, mutants).candidates
        assert len(candidates) == len(edits)
        yield Judge(bench, baseline, candidates, **settings), candidates


def verdicts(root, files, *edits, **settings):
    """For each edit, its status and its route, such as "survived checkpoint"."""
    with judge_of(root, files, edits, **settings) as (judge, candidates):
        judge.judge_all(Observer())
    return [f"{each.mutant.status} {each.mutant.route}" for each in candidates]


def statuses(root, files, *edits):
    return [verdict.split()[0] for verdict in verdicts(root, files, *edits)]
