"""A mutant is spared a run only where nothing runs or reads its lines."""

import pytest
from judged_edits import ADD, needs_fork

pytestmark = needs_fork


def test_uncovered_code_costs_no_run(verdict):
    assert verdict(ADD, "def test(): assert lib.add", "+", "-") == "no-coverage reach"


@pytest.mark.parametrize(
    "check",
    [
        "'x + 1' in open(lib.__file__).read()",
        "'x + 1' in __import__('inspect').getsource(lib.add)",
        "1 in lib.add.__code__.co_consts or b'\\1' in lib.add.__code__.co_code and 7 not in lib.add.__code__.co_consts",
        "__import__('os').system('grep -q \"x + 1\" lib.py') == 0",
    ],
    ids=["text", "source", "code", "shell"],
)
def test_lines_that_are_read_but_not_run_can_be_noticed(status, check):
    assert status(ADD, f"def test(): assert {check}", "1", "7") == "killed"


def test_a_change_of_scope_is_noticed_although_its_line_never_runs(status):
    source = "size = 3\ndef f(x):\n    if x:\n        size = 4\n    return 'size' in f.__code__.co_varnames\n"
    assert status(source, "def test(): assert lib.f(0)", "size = 4", "pass") == "killed"


@pytest.mark.parametrize("flags", ["", "'-I', '-S',"])
def test_a_child_interpreter_sees_the_mutant(status, flags):
    tests = f"""
        import subprocess, sys
        def test(): assert subprocess.check_output([sys.executable, {flags} lib.__file__], env={{}}).strip() == b"2"
    """
    assert status(ADD + "if __name__ == '__main__':\n    print(add(1))\n", tests, "+", "-") == "killed"


def test_a_child_that_runs_the_file_as_a_script_is_followed(verdict):
    tests = "import subprocess, sys\ndef test(): assert subprocess.run([sys.executable, 'lib.py']).returncode == 0"
    assert verdict(ADD, tests, "+", "-") == "no-coverage reach"


def test_a_test_with_a_tracer_of_its_own_may_have_run_anything(status):
    tests = """
        import sys
        def test():
            usual = sys.gettrace()
            sys.settrace(None)
            found = lib.add(1)
            sys.settrace(usual)
            assert found == 2
    """
    assert status(ADD, tests, "+", "-") == "killed"


def test_code_that_runs_after_the_last_test_counts(status):
    conftest = "import lib\ndef pytest_sessionfinish(session):\n    session.exitstatus = lib.add(1) - 2\n"
    assert status(ADD, "def test(): assert lib", "1", "2", {"conftest.py": conftest}) == "killed"
