"""A mutant survives without a run only where it would never have computed another value."""

import pytest
from judged_edits import needs_fork, project_of, verdicts

pytestmark = needs_fork

CLIP = "def clip(x):\n    return 9 if x > 9 else x\n"


def test_a_boundary_that_no_test_meets_needs_no_run(tmp_path):
    files = project_of(CLIP, "def test(): assert lib.clip(10) == 9")
    assert verdicts(tmp_path, files, (">", ">="), ("x > 9", "x > 10")) == ["survived infection", "killed early-stop"]


@pytest.mark.parametrize(
    ("expression", "old", "new", "check"),
    [
        ("x * 1", "1", "1.0", "type(lib.f(2)) is int"),
        ("x * 0.0", "0.0", "-0.0", "str(lib.f(2)) == '0.0'"),
        ("x or 1", "1", "True", "lib.f(0) is not True"),
        ("list(x)", "list(x)", "x", "lib.f(items := [1]) is not items"),
        ("x[:]", "x[:]", "x", "lib.f(items := [1]) is not items"),
    ],
)
def test_an_equal_value_may_still_be_another(status, expression, old, new, check):
    assert status(f"def f(x):\n    return {expression}\n", f"def test(): assert {check}", old, new) == "killed"


def test_an_operator_of_the_project_is_not_tried_out(status):
    tests = """
        class Counting:
            calls = []
            def __gt__(self, _): return self.calls.append(">")
            def __ge__(self, _): return self.calls.append(">=")
        def test(): assert lib.clip(Counting()) and Counting.calls == [">"]
    """
    assert status(CLIP, tests, ">", ">=") == "killed"


def test_a_difference_after_many_calls_without_one_is_found(status):
    assert (
        status(CLIP, "def test(): assert [lib.clip(x) for x in [*[1] * 900, 10]][-1] == 9", "9 else", "10 else")
        == "killed"
    )


def test_a_mutant_that_changes_no_value_at_import_needs_no_new_import(verdict):
    tests = "def test(): assert lib.clip(10) == 9"
    assert verdict(CLIP + "START = clip(3)\n", tests, "x > 9", "x > 10") == "killed early-stop"


def test_a_mutant_that_changes_a_value_at_import_gets_one(verdict):
    assert verdict(CLIP + "START = clip(3)\n", "def test(): assert lib.START == 3", ">", "<") == "killed cold"


def test_a_difference_is_seen_in_a_file_that_is_also_run_as_a_script(status):
    source = CLIP + "START = clip(3 if __name__ == 'lib' else 10)\n"
    tests = "import runpy\nSTART = runpy.run_path(lib.__file__)['START']\ndef test(): assert START == 9"
    assert status(source, tests, "x > 9", "x > 10") == "killed"
