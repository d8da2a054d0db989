"""Code and tests in one file or notebook. The two halves are run, since only that shows them to be right."""

import sys
import types

import pytest
from sample_hand_ins import notebook

from auditor.classroom.intake.notebooks import read_notebook
from auditor.classroom.intake.splitting import split
from auditor.core.errors import InputError

DOUBLE = "def double(x):\n    return 2 * x\n\n"
STACK = "class Stack(list):\n    def push(self, x):\n        self.append(x)\n\n"


@pytest.fixture
def run(monkeypatch):
    def run(parts):
        """The names of the tests, which all pass, each by itself."""
        names = []
        while True:
            module = types.ModuleType("work")
            monkeypatch.setitem(sys.modules, "work", module)
            exec(parts.code, vars(module))
            exec(parts.tests, tests := {})
            if not (left := [name for name in tests if name.startswith("test") and name not in names]):
                return names
            tests[left[0]]()
            names.append(left[0])

    return run


@pytest.mark.parametrize("public", [None, {"double", "Stack"}])
@pytest.mark.parametrize(
    ("text", "count"),
    [
        (DOUBLE + "assert double(1) == 2\nassert (double(2)\n  == 4), 'why'\nprint(double(input()))", 2),
        (DOUBLE + "r = double(1)\nassert r == 2\nr = double(2)\nprint(r)\nassert r == 4\nassert r > 0", 2),
        (DOUBLE + "data = [1]\nassert double(data) == [1, 1]\nassert len(double(data)) == 2", 2),
        (DOUBLE + "cases = {1: 2}\ncases[2] = 4\nfor a, b in cases.items():\n\tassert double(a) == b", 1),
        (DOUBLE + "text = '''a\nb'''\nassert double(text) == 'a\\nba\\nb'", 1),
        (DOUBLE + "try:\n    double(None)\nexcept TypeError:\n    pass\nelse:\n    raise AssertionError", 1),
        (DOUBLE + "if __name__ == '__main__':\n    assert double(1) == 2\n    x = 2; assert double(x) == 4", 2),
        (DOUBLE + "def check(a, b):\n    assert double(a) == b\n\ncheck(1, 2)\ncheck(2, 4)", 2),
        (DOUBLE + "def test_a():\n    assert double(1) == 2\n\ndef main():\n    test_a()\n    1 / 0\n\nmain()", 1),
        (DOUBLE + "import unittest\nN = 2\ndef test_a():\n    assert double(1) == N\nunittest.main()", 1),
        (DOUBLE + "def test_a():\n    double(1)\nif __name__ == '__main__':\n    sys.exit(pytest.main())", 1),
        ("def double(x):\n    return 0\n" + DOUBLE + "assert double(1) == 2", 1),
        (
            "T = {}\nT[1] = 2\ndef double(x):\n    return T[x]\nassert double(1) == 2\nT[2] = 4\nassert double(2) == 4",
            2,
        ),
        ("from __future__ import annotations\n" + DOUBLE + "def test_a() -> Unknown:\n    assert double(1) == 2", 1),
        ("x = 1\n" + DOUBLE + "y = double(x)\nassert y == 2", 1),
        ("def test_a():\n    assert double(1) == 2\n" + DOUBLE, 1),
        (STACK + "s = Stack()\ns.push(1)\ns.push(2)\nprint(s.pop())\nassert s.pop() == 1\nassert not s\ndisplay(s)", 1),
        (
            "from unittest.mock import patch\ndef _two():\n    return 2\ndef double(x):\n    return _two() * x\n"
            "def test_a():\n    with patch('__main__._two', lambda: 3):\n        assert double(1) == 3",
            1,
        ),
    ],
)
def test_the_tests_pass_apart_from_the_code(run, text, count, public):
    parts = split("work.py", text, "work", public)

    assert len(run(parts)) == count
    assert "assert" not in parts.code
    assert "def double" not in parts.tests and "class Stack" not in parts.tests


def test_lines_keep_their_numbers():
    text = f'"""Doubling."""\nimport pytest\n\n{DOUBLE}# One\nr = double(1)\nassert r == 2\n\nassert double(0) == 0\n'

    parts = split("work.py", text, "work", None)

    assert parts.code == '"""Doubling."""\n\n\ndef double(x):\n    return 2 * x\n'
    assert parts.tests.split("\n")[3:] == [
        *("from work import double", "", "", "def test_line_9():  # One", "    r = double(1)", "    assert r == 2"),
        *("", "def test_line_11(): assert double(0) == 0", ""),
    ]


def test_with_a_task_an_oracle_goes_with_the_tests():
    text = f"def slow(x):\n    return x + x\n{DOUBLE}def test_a():\n    assert double(1) == slow(1)"

    assert "def slow" in split("work.py", text, "work", {"double"}).tests


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("n = 0\ndef f():\n    global n\n    n += 1\ndef test_a():\n    f()\n    assert n == 1", "the global `n`"),
        ("N = 1\ndef f():\n    return N\nassert f() == 1\nN = 2\nassert f() == 2", "the global `N`"),
        (DOUBLE + "def test_a():\n    assert globals()['double'](1) == 2", "through `globals`"),
        ("def f(): return 1\nassert f() == 1\ndef f(): return 2\nassert f() == 2", "`f` is defined anew"),
        ("async def f(): return 1\nassert await f() == 1", "cannot run on their own"),
    ],
)
def test_what_would_behave_otherwise_apart_is_refused(text, why):
    with pytest.raises(InputError, match=why):
        split("work.py", text, "work", None)


def test_a_notebook(run):
    cells = [
        "%load_ext autoreload\n!pip install \\\n  nothing\nfiles = !ls\ndouble?",
        "try:\n    import ipytest\nexcept ImportError:\n    %pip install ipytest",
        "%%bash\nrm nothing",
        "def double(x):\n    '''\n    %kept\n    '''\n    return (2 * x\n        % 100)",
        "a note in a code cell",
        "%time r = double(51)\nassert r == 2",
        "%%ipytest\ndef test_it():\n    assert '%kept' in double.__doc__",
        "%%ipytest\ndef test_it():\n    assert double(2) == 4\n",
        "ipytest.run()",
    ]

    script = read_notebook("work.ipynb", b"\xef\xbb\xbf" + notebook(*cells).encode())

    assert run(split("work.ipynb", script.text, "work", None)) == ["test_cell_7_line_2", "test_it", "test_it_cell_9"]
    assert script.text.split("\n")[script.starts[7] - 1] == "r = double(51)"


def test_a_notebook_writes_files_only_inside_the_project():
    cells = ["%%writefile a/b.py\none", "%%writefile -a a/b.py\ntwo", "%%writefile ../c.py\nx", "%%writefile /d.py\nx"]

    assert read_notebook("w.ipynb", notebook(*cells).encode()).files == {"a/b.py": "one\ntwo\n"}
