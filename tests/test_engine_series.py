"""Many mutants in one fork: each way in which one of them could change the verdict of the next."""

from textwrap import dedent

import pytest
from auditor.engine.series import in_series
from judged_edits import IN_SERIES, engine_for, needs_fork, verdicts

pytestmark = needs_fork


@pytest.fixture
def judge(tmp_path):
    """The status of each edit of `lib.py`, in one series and then, for those that it leaves, one by one."""

    def judge(source, tests, *edits, every_killer=False):
        files = {"lib.py": source, "test_lib.py": "import pytest\nimport lib\n" + dedent(tests)}
        if every_killer:
            with engine_for(tmp_path, files, edits) as (bench, engine, candidates):
                return bench.do(lambda lane: engine.killers_in_series(lane, candidates))
        found = verdicts(tmp_path, files, *edits, screened=True)
        return [each if each == IN_SERIES else each.split()[0] for each in found]

    return judge


ADD = "def add(x):\n    return x + 1\n"


def test_kills_need_no_fork_of_their_own_but_a_survivor_does(judge):
    statuses = judge(ADD, "def test(): assert lib.add(0) == 1", ("+", "-"), ("x + 1", "1"), ("1", "2"))
    assert statuses == [IN_SERIES, "survived", IN_SERIES]


def test_a_constant_is_put_back_for_the_next_mutant(judge):
    source = "SIZE = 3\ndef size(x):\n    return SIZE + x\n"
    assert judge(source, "def test(): assert lib.size(0) == 3", ("3", "4"), ("+", "-")) == [IN_SERIES, "survived"]


def test_state_that_a_mutant_leaves_does_not_kill_the_next(judge):
    source = """
        SEEN = []
        def add(x):
            pass
            return x + 1
    """
    edits = [("pass", "SEEN.append(1)"), ("x + 1", "x + 1 + len(SEEN)"), ("+", "-")]
    assert judge(source, "def test(): assert lib.add(1) == 2", *edits) == ["survived", "survived", IN_SERIES]


def test_a_file_that_a_mutant_leaves_does_not_kill_the_next(judge):
    source = "import os\ndef add(x):\n    pass\n    return x + 1\n"
    edits = [("pass", "open('left', 'w').close()"), ("x + 1", "x + 1 + os.path.exists('left')")]
    assert judge(source, "def test(): assert lib.add(1) == 2", *edits) == ["survived", "survived"]


@pytest.mark.parametrize(
    ("parameter", "spoiling", "noticing"),
    [("[]", "box.append(1)", "len(box)"), ("iter([0, 1, 1, 1])", "next(box)", "next(box)")],
)
def test_a_parameter_that_a_mutant_changes_does_not_kill_the_next(judge, parameter, spoiling, noticing):
    source = "def add(x, box):\n    pass\n    return x + 1\n"
    tests = f"@pytest.mark.parametrize('box', [{parameter}])\ndef test(box): assert lib.add(1, box) == 2"
    assert judge(source, tests, ("pass", spoiling), ("x + 1", f"x + 1 + {noticing}")) == ["survived", "survived"]


@pytest.mark.parametrize("path", ["lib.__file__", "'./lib.py'"])
def test_a_test_that_reads_the_mutant_from_the_disk_is_left_to_a_run_that_has_it_there(judge, path):
    tests = f"import runpy\ndef test(): assert lib.add(1) == runpy.run_path({path})['add'](1)"
    assert judge(ADD, tests, ("+", "-"), ("1", "2")) == ["survived", "survived"]


def test_a_test_that_needs_an_earlier_one_is_no_killer_without_it(judge):
    tests = """
        import sys
        def test_first(): sys.modules["made_up"] = sys
        def test_second(): assert "made_up" in sys.modules and lib.add(1)
    """
    assert judge(ADD, tests, ("1", "2"), ("1", "3")) == ["survived", "survived"]


@pytest.mark.parametrize("hang", ["while x: pass", "x and __import__('threading').Event().wait()"])
def test_a_test_that_hangs_gives_way_to_one_that_fails(judge, hang):
    source = "def add(x):\n    pass\n    return x + 1\n"
    tests = "@pytest.mark.parametrize('x', [1, 0])\ndef test(x): assert lib.add(x) == x + 1"
    assert judge(source, tests, ("pass", f"{hang}\n    x += 1"), ("+", "-")) == [IN_SERIES, IN_SERIES]


def test_a_mutant_that_is_only_slow_is_not_killed_by_being_broken_off(judge):
    source = "import time\ndef add(x):\n    pass\n    return x + 1\n"
    statuses = judge(source, "def test(): assert lib.add(1) == 2", ("pass", "time.sleep(0.2)"), ("+", "-"))
    assert statuses == ["survived", IN_SERIES]


def test_a_mutant_that_ends_the_process_costs_its_neighbours_nothing(judge):
    source = "import os\ndef add(x):\n    pass\n    return x + 1\n"
    statuses = judge(source, "def test(): assert lib.add(1) == 2", ("1", "2"), ("pass", "os._exit(3)"), ("+", "-"))
    assert statuses == [IN_SERIES, "killed", IN_SERIES]


def test_a_function_that_ran_at_import_is_judged_on_a_new_import(judge):
    tests = "TWO = lib.add(1)\ndef test(): assert lib.add(1) == TWO"
    assert judge(ADD, tests, ("+", "-"), ("1", "2")) == ["survived", "survived"]


def test_every_killer_of_each_mutant_is_found(judge):
    tests = "def test_0(): assert lib.add(0) == 1\ndef test_1(): assert lib.add(1) == 2"
    edits = [("+", "-"), ("x + 1", "1"), ("x + 1", "1 + x"), ("x + 1", "2"), ("x + 1", "x and exit() or 1")]
    assert judge(ADD, tests, *edits, every_killer=True) == [[0, 1], [1], [], [0], [1]]


@pytest.mark.parametrize(("count", "lanes", "shares"), [(0, 2, 0), (1, 2, 1), (7, 2, 1), (70, 2, 2), (1000, 3, 9)])
def test_every_mutant_is_in_one_series_and_the_lanes_share_all_but_a_few(count, lanes, shares):
    series = in_series(range(count), lanes)
    assert [each for some in series for each in some] == list(range(count))
    assert len(series) == shares


def test_state_that_one_mutant_leaves_and_a_later_one_clears_kills_none_between(judge):
    source = """
        PENDING = []
        def send(x):
            PENDING.append(x)
            PENDING.pop()
        def total(x):
            return x + len(PENDING) * 0
        def reset():
            PENDING.clear()
            return True
    """
    tests = """
        def test_total(): assert lib.total(5) == 5
        def test_send(): lib.send(1)
        def test_reset(): assert lib.reset()
    """
    edits = [("PENDING.pop()", "pass"), ("0", "1"), ("True", "False")]
    assert judge(source, tests, *edits) == ["survived", "survived", IN_SERIES]


def test_a_timeout_handler_of_the_tests_does_not_make_a_slow_mutant_fail(judge):
    source = "import time\ndef add(x):\n    pass\n    return x + 1\n"
    tests = """
        import signal
        def test():
            signal.signal(signal.SIGALRM, lambda *_: 1 / 0)
            assert lib.add(1) == 2
    """
    assert judge(source, tests, ("pass", "time.sleep(0.1)"), ("+", "-")) == ["survived", IN_SERIES]


def test_a_killer_whose_id_the_mutant_changed_is_only_a_guess_for_the_next(judge):
    source = "SIZES = [int(1), int(2), int(3)]\n"
    tests = "@pytest.mark.parametrize('size', lib.SIZES)\ndef test(size): assert size < 5"
    assert judge(source, tests, ("1", "7"), ("2", "4"), ("3", "8")) == ["killed", "survived", "killed"]


MODE = """
    MODE = []
    def switch_on():
        MODE.append(10)
    def add(x):
        return x + 1 + sum(MODE)
"""


def test_a_prerequisite_runs_once_for_all_the_mutants(judge):
    tests = "def test_first(): lib.switch_on()\ndef test_second(): assert lib.add(0) == 11"
    edits = ("x + 1", "x + 2"), ("x + 1", "1"), ("+ sum", "- sum")
    assert judge(MODE, tests, *edits) == [IN_SERIES, "survived", IN_SERIES]


def test_tests_before_and_after_a_prerequisite_each_find_their_own_state(judge):
    tests = """
        def test_before(): assert lib.add(0) == 1
        def test_between(): lib.switch_on()
        def test_after(): assert lib.add(1) > 5
    """
    edits = ("x + 1", "x + 2"), ("+ sum", "- sum"), ("sum(MODE)", "0"), ("x + 1", "1")
    assert judge(MODE, tests, *edits) == [IN_SERIES, IN_SERIES, IN_SERIES, "survived"]


def test_a_prerequisite_that_meets_the_mutant_is_not_run_without_it(judge):
    source = "SEEN = {}\ndef key(x):\n    return x + 1\n"
    tests = "def test_first(): lib.SEEN[lib.key(1)] = 1\ndef test_second(): assert lib.key(1) in lib.SEEN"
    assert judge(source, tests, ("+", "-"), ("1", "2")) == ["survived", "survived"]


def test_a_prerequisite_with_a_wide_fixture_keeps_later_tests_out_of_the_series(judge):
    tests = """
        @pytest.fixture(scope="module")
        def switched():
            lib.switch_on()
            yield
            lib.MODE.clear()
        def test_first(switched): pass
        def test_second(): assert lib.add(0) > 0
        def test_last(): pass
    """
    assert judge(MODE, tests, ("x + 1", "x"), ("x + 1", "x - 1")) == ["survived", "survived"]


EARLY = """
    def clip(x):
        return 9 if x > 9 else x
    START = clip(len(__name__))
"""


def test_a_mutant_that_changes_no_value_at_import_needs_no_new_import(judge):
    tests = "def test(): assert lib.clip(10) == 9"
    assert judge(EARLY, tests, ("x > 9", "x > 10"), ("9 if", "8 if"), (">", ">=")) == [IN_SERIES, IN_SERIES, "survived"]


def test_a_mutant_that_changes_a_value_at_import_gets_one(judge):
    tests = "def test_start(): assert lib.START == 3\ndef test_same(): assert lib.clip(3) == lib.START"
    assert judge(EARLY, tests, (">", "<"), ("else x", "else -x")) == ["killed", "killed"]
    assert judge(EARLY, tests.split("\n")[1], (">", "<"), ("else x", "else -x")) == ["survived", "survived"]


def test_a_change_of_value_is_seen_in_a_file_that_is_also_run_as_a_script(judge):
    source = "def clip(x):\n    return 9 if x > 9 else x\nSTART = clip(3 if __name__ == 'lib' else 10)\n"
    tests = "import runpy\nSTART = runpy.run_path(lib.__file__)['START']\ndef test(): assert START == 9"
    assert judge(source, tests, ("x > 9", "x > 10"), ("9 if", "8 if")) == ["killed", "killed"]


@pytest.mark.parametrize(
    ("source", "resetting", "reading"),
    [
        ("SIZE = 3", "lib.SIZE = 3", "lib.SIZE"),
        ("SIZE = 3", "setattr(lib, 'SI' + 'ZE', 3)", "lib.SIZE"),
        ("def reset():\n    global SIZE\n    SIZE = 1 + 2\nSIZE = 3", "lib.reset()", "lib.SIZE"),
        ("SIZES = {'a': 3}", "sizes = lib.SIZES; sizes['a'] = 3", "lib.SIZES['a']"),
        ("SIZES = {'a': [3]}", "lib.SIZES.get('a')[0] = 3", "lib.SIZES['a'][0]"),
        ("SIZES = {}\nfor key in 'a':\n    SIZES[key] = 3", "lib.SIZES.update(a=3)", "lib.SIZES['a']"),
        ("class Box:\n    size = 3\ndef size():\n    return Box.size", "lib.Box.size = 3", "lib.size()"),
        ("class Box:\n    by = dict(a=3)\ndef size():\n    return Box.by['a']", "lib.Box.by.update(a=3)", "lib.size()"),
    ],
)
def test_a_test_that_stores_the_original_value_hides_the_mutant_from_later_ones(judge, source, resetting, reading):
    tests = f"""
        def test_before(): assert {reading} != 5
        def test_resetting(): {resetting}
        def test_after(): assert {reading} == 3
        def test_last(): assert {reading} == 3
    """
    first, second, third = judge(source + "\n", tests, ("3", "5"), ("3", "4"), ("3", "2"))
    assert first in (IN_SERIES, "killed")
    assert second == third == "survived"


@pytest.mark.parametrize(
    "looking", ["lib.SIZES['a']", "lib.SIZES.get('a')", "'a' in lib.SIZES", "[k for k in lib.SIZES]"]
)
def test_a_test_that_only_looks_into_a_constant_holds_up_no_later_one(judge, looking):
    tests = f"def test_looking(): _ = {looking}\ndef test_after(): assert lib.SIZES['a'] == 3"
    assert judge("SIZES = {'a': 3}\n", tests, ("3", "4"), ("3", "2")) == [IN_SERIES, IN_SERIES]


def test_a_lambda_in_a_statement_of_the_module_needs_no_new_import(judge):
    source = "STEPS = {\n    'up': lambda x: x + 1,\n    'down': lambda x: x - 2,\n}\nLOW = STEPS['down'](5)\n"
    tests = "def test(): assert (lib.STEPS['up'](0), lib.STEPS['down'](5)) == (1, lib.LOW)"
    edits = ("+", "-"), ("x + 1", "2"), ("x + 1", "1"), ("2", "3")
    assert judge(source, tests, *edits) == [IN_SERIES, IN_SERIES, "survived", "survived"]


@pytest.mark.parametrize(
    ("mark", "arguments"),
    [("skipif(False, reason='')", ""), ("filterwarnings('error')", ""), ("usefixtures('caplog')", "tmp_path")],
)
def test_a_test_that_needs_pytests_hooks_kills_in_a_series_too(judge, mark, arguments):
    tests = f"@pytest.mark.{mark}\ndef test({arguments}): assert lib.add(0) == 1"
    assert judge(ADD, tests, ("+", "-"), ("x + 1", "1"), ("1", "2")) == [IN_SERIES, "survived", IN_SERIES]


def test_a_failure_that_is_expected_kills_nothing_in_a_series(judge):
    tests = """
        @pytest.mark.xfail
        def test_marked(): assert lib.add(0) == 1
        def test_marking(request):
            if lib.add(0) < 0:
                request.node.add_marker(pytest.mark.xfail())
            assert lib.add(0) in (1, 3)
    """
    edits = ("+", "-"), ("1", "3"), ("1", "2")
    assert [status == "survived" for status in judge(ADD, tests, *edits)] == [True, True, False]


def test_a_hook_that_forgives_a_failure_does_so_in_a_series(tmp_path):
    conftest = """
        import pytest
        @pytest.hookimpl(wrapper=True)
        def pytest_runtest_makereport():
            report = yield
            if report.failed and "-1" in str(report.longrepr):
                report.outcome = "passed"
            return report
    """
    files = {"lib.py": ADD, "conftest.py": conftest, "test_lib.py": "import lib\ndef test(): assert lib.add(0) == 1"}
    assert verdicts(tmp_path, files, ("+", "-"), ("1", "2")) == ["survived warm", IN_SERIES]
