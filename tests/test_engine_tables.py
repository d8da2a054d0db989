"""Module-level data that is rebuilt in place of a new import: what counts as such, and when it must not be."""

import ast
import json
import subprocess
import sys
from textwrap import dedent

import pytest
from auditor.worker.tables import Builder, NotPlain, table_changed_by, tables_of
from judged_edits import IN_SERIES, baseline_of, needs_fork, verdicts

from auditor.worker.inject.units import SourceModule


def names_of(source):
    return sorted(" ".join(table.names) for table in tables_of(ast.parse(source)))


def rebuilt(source, old, new):
    module, start = SourceModule("lib.py", source), source.rindex(old)
    edit = {"file": "lib.py", "start": start, "end": start + len(old), "text": new}
    if table := table_changed_by(module, tables_of(module.tree), edit):
        builder = Builder(module, table)
        return builder.values(builder.steps(edit))
    return None


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("A = 1\nB = A * 2\nC = 3", ["A B"]),
        ("A = len('a')\nB = len('b')", ["A", "B"]),
        ("A = {}\nfor k in 'ab':\n    A[k] = ord(k)", ["A k"]),
        ("A: list[Missing] = []\nA.append(1)\nA += [2]", ["A"]),
        ("def f(n, by=(1, -2)):\n    return [n, by]\nA = f(1)", ["A"]),
        ("A = len('a')\ndef unused():\n    return A + B\nB = len('b')", ["A", "B"]),
        ("A = [i for i in 'a']\nB = [i for i in 'b']", ["A", "B"]),
    ],
)
def test_names_that_depend_only_on_each_other_are_a_table(source, names):
    assert names_of(source) == names


@pytest.mark.parametrize(
    "source",
    [
        "A = [1, 2]",
        "import os\nA = len(os.sep)",
        "A = open('data').read()",
        "from other import len\nA = len('a')",
        "from other import *\nA = len('a')",
        "A = len('a')\nif A:\n    A = 2",
        "A = len('a')\ndel A",
        "A = ''.__class__",
        "A = [lambda: 1]",
        "pytestmark = list()",
        "def f():\n    return 1\nA = [f]",
        "@cache\ndef f():\n    return 1\nA = f()",
        "def f():\n    global B\n    B = 1\nA = f()",
        "def f():\n    while True:\n        pass\nA = f()",
        "def f(n, memo={}):\n    return memo.setdefault(n, n + 1)\nA = f(1)",
        "def f(n, *, seen=list()):\n    seen.append(n)\nA = f(1)",
        "A = 1\ndef B():\n    return [A]\nB = B()",
    ],
)
def test_what_may_reach_beyond_its_own_values_is_no_table(source):
    assert names_of(source) == []


@pytest.mark.parametrize(
    "source",
    [
        "A = 7\nB = A * 2",
        "A = [7]\nB = A\nB.append(1)",
        "A = list(range(7))\ndef f():\n    return sum(A)\nB = f()",
        "def g():\n    return 7\ndef f():\n    return g() + 1\nA = g()\nB = f()",
        "def g():\n    return 7\ndef f():\n    return g()\ndef h():\n    return -g()\nA = f()\nB = h()",
        "A = abs(7)\nB = [A for A in range(A)]",
        "A = []\ndef fill():\n    A.append(7)\nfill()\nB = sum(A)",
    ],
)
def test_rebuilding_gives_every_value_that_an_import_would(source):
    imported = {}
    exec(source.replace("7", "8"), imported)

    assert rebuilt(source, "7", "8") == {"A": imported["A"], "B": imported["B"]}


@pytest.mark.parametrize(
    ("old", "new"), [("A * 2", "OTHER"), ("A * 2", "print(A)"), ("B = f(A * 2)", "pass"), ("by=3", "by=4")]
)
def test_a_mutant_that_leaves_its_table_is_not_rebuilt(old, new):
    assert rebuilt("OTHER = 5\nA = 1\ndef f(n, by=3):\n    return n + by\nB = f(A * 2)", old, new) is None


def test_a_value_that_is_not_plain_data_is_not_rebuilt():
    with pytest.raises(NotPlain):
        rebuilt("A = [zip('a', 'b')]", "'b'", "'c'")


@needs_fork
def test_a_table_is_rebuilt_unless_more_than_tests_read_it(tmp_path):
    source = """
        BASE = [n + 10 for n in range(3)]
        def doubled():
            return [each * 2 for each in BASE]
        DOUBLED = doubled()
        SPARE = len("spare")
        RATIO = 60 // len("ab")
        CASES = sorted([30, 40])
        WIDTH = abs(50)
        class Page:
            width = WIDTH
        def step(n, memo={}):
            if n not in memo:
                memo[n] = n + 70
            return memo[n]
        STEPS = [step(1)]
    """
    tests = """
        import pytest, lib, other
        def test_doubled(): assert other.first() == 20
        def test_spare(): assert lib.SPARE
        @pytest.mark.parametrize("case", lib.CASES)
        def test_case(case): assert case in lib.CASES
        def test_page(): assert lib.Page.width == 50
        def test_step(): assert lib.step(1) == 71
    """
    other = "import lib\ndef first():\n    return lib.DOUBLED[0]"
    expected = {
        ("10", "11"): IN_SERIES,
        ("* 2", "* 3"): IN_SERIES,
        ("range(3)", "range(4)"): "survived warm",
        ('"spare"', '"other"'): "survived warm",
        ('"ab"', '""'): "killed cold",
        ("30", "31"): "survived cold",
        ("50", "51"): "killed cold",
        ("70", "71"): "killed cold",
    }

    found = verdicts(tmp_path, {"lib.py": source, "other.py": other, "test_lib.py": tests}, *expected)

    assert dict(zip(expected, found, strict=True)) == expected


@needs_fork
def test_coverage_is_that_of_coverage_py_itself(tmp_path):
    source = """
        FOUND = []
        for n in range(5):
            if n == 2:
                break
            FOUND.append(n)
        for m in FOUND:
            pass
        else:
            LAST = (
                len(FOUND)
            )
        def sign(x):
            if x < 0:
                return -1
            if x > 99:
                return 2
            return 1 if x else 0
        def maybe(x):
            if x:
                return 1
        for k in "ab":
            if k == "a":
                break
    """
    files = {
        "lib.py": dedent(source),
        "test_a.py": "import lib\nEARLY = lib.sign(-1)\ndef test(): assert lib.sign(1) == -EARLY",
        "test_b.py": "import lib\ndef test(tmp_path): assert not lib.maybe(0)",
    }
    with baseline_of(tmp_path, files) as (_, baseline):
        ours = baseline.traced.first("trace")["files"]["lib.py"]["summary"]
    (tmp_path / "main.py").write_text("import test_a, test_b\ntest_a.test()\ntest_b.test(None)")
    for command in (["run", "--branch", "main.py"], ["json", "-q"]):
        subprocess.run([sys.executable, "-m", "coverage", *command], cwd=tmp_path, check=True)
    theirs = json.loads((tmp_path / "coverage.json").read_bytes())["files"]["lib.py"]

    assert ours["missing_branches"]
    assert ours == {key: theirs[key] for key in ours}
