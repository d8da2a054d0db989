"""Each way in which a shortcut could give a wrong verdict, with the one mutant that shows it."""

import os
import sys
from textwrap import dedent

import pytest
from auditor.execution.reach import Trace
from sample_trees import write_tree

from auditor.core.records import Mutant
from auditor.engine.judge import Judge
from auditor.engine.runner import Runner
from auditor.execution.baseline import PendingBaseline
from auditor.execution.bench import open_bench
from auditor.execution.lane import Lane
from auditor.execution.vetting import vet
from auditor.project.discover import discover
from auditor.project.model import Options

PYTHON = os.environ.get("AUDIT_TEST_PYTHON")  # another interpreter, which needs only pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="without fork there is only the plain engine")


@pytest.fixture
def judge(tmp_path, monkeypatch):
    """Judges `lib.py` with `old` changed to `new`. The mutant that it returns lists the routes that ran it."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    routes, run = [], Runner.run

    def noting_run(runner, lane, attempt, candidate=None):
        routes.extend([attempt.route] if candidate else [])
        return run(runner, lane, attempt, candidate)

    monkeypatch.setattr(Runner, "run", noting_run)

    def judge(source, tests, old, new, more=None, every_killer=False):
        source = dedent(source)
        files = {"lib.py": source, "test_lib.py": "import pytest\nimport lib\n" + dedent(tests), **(more or {})}
        project = discover(write_tree(tmp_path, files), Options(source=("lib.py",), jobs=1, python=PYTHON))
        before = source[: source.rindex(old)].split("\n")
        line, column = len(before), len(before[-1]) + 1
        place = {"line": line, "column": column, "end_line": line, "end_column": column + len(old)}
        mutant = Mutant(
            id="", file="lib.py", function="", family="", operator="", original=old, replacement=new, **place
        )
        with open_bench(project) as bench:
            baseline = PendingBaseline(bench).result()
            assert not baseline.left_out
            engine = Judge(bench, baseline, Trace(project, baseline))
            for candidate in vet(project, [mutant]).candidates:
                if every_killer:
                    found = bench.do(lambda lane, candidate=candidate: engine.killers(lane, candidate))
                    return [baseline.cases[index].id.partition("::")[2] for index in found]
                bench.map(engine.judge, [candidate])
        return mutant.status, set(routes)

    return judge


@pytest.fixture
def ran(judge, monkeypatch):
    """The indexes of the tests that were chosen for the mutant."""
    ran, run = [], Runner.run

    def noting_run(runner, lane, attempt, candidate=None):
        ran.extend(attempt.tests if candidate else ())
        return run(runner, lane, attempt, candidate)

    monkeypatch.setattr(Runner, "run", noting_run)
    return ran


WARM, COLD = {"warm"}, {"cold"}
ADD = "def add(x):\n    return x + 1\n"


def test_a_function_is_swapped_without_a_new_import(judge):
    assert judge(ADD, "def test(): assert lib.add(1) == 2", "+", "-") == ("killed", WARM)


def test_uncovered_code_costs_no_run(judge):
    assert judge(ADD, "def test(): assert lib.add", "+", "-") == ("no-coverage", set())


def test_a_mutant_that_compiles_to_the_original_is_ignored(judge):
    assert judge("def f():\n    return 2 * 2\n", "def test(): assert lib.f()", "*", "+") == ("ignored", set())


@pytest.mark.parametrize(
    "reading", ["lib.SIZE", "getattr(lib, 'SI' + 'ZE')", "lib.size()", "vars(lib)['SIZE']", "eval('SIZE', vars(lib))"]
)
def test_a_constant_is_rebound_for_the_tests_that_read_it(judge, reading):
    source = "SIZE = 3\ndef size():\n    return SIZE\n"
    assert judge(source, f"def test(): assert {reading} == 3", "3", "4") == ("killed", WARM)


def test_a_constant_is_rebound_under_its_other_names(judge):
    more = {"alias.py": "from lib import SIZE as WIDTH\n"}
    assert judge("SIZE = 3\n", "import alias\ndef test(): assert alias.WIDTH == 3", "3", "4", more)[0] == "killed"


@pytest.mark.parametrize(
    ("source", "tests"),
    [
        ("SIZE = 3\nAREA = SIZE * SIZE\n", "def test(): assert lib.AREA == 9"),
        ("SIZE = 3\n", "@pytest.mark.parametrize('n', range(lib.SIZE))\ndef test(n): assert n < 3"),
        ("SIZE = 3\n", "from lib import *\ndef test(): assert SIZE == 3"),
        ("SIZE = 3\n", "def test(): assert sum(v for v in vars(lib).values() if type(v) is int) == 3"),
    ],
)
def test_a_constant_that_may_be_read_at_import_needs_a_new_import(judge, source, tests):
    assert judge(source, tests, "3", "4") == ("killed", COLD)


def test_a_constant_that_cannot_be_worked_out_fails_the_import(judge):
    assert judge("UNUSED = 3 // 1\n", "def test(): assert lib", "1", "0")[0] == "killed"


SCALED = """
    SEEN = {}
    def scaled(by):
        %s
        def wrap(function):
            def inner(x):
                return function(x) * by
            return inner
        return wrap
    @scaled(3)
    def same(x):
        return x
"""


def test_a_decorators_argument_is_changed_in_place(judge):
    assert judge(SCALED % "pass", "def test(): assert lib.same(1) == 3", "3", "4") == ("killed", WARM)


@pytest.mark.parametrize("effect", ["SEEN['by'] = by", "if by < 4: SEEN['by'] = 3", "SEEN.setdefault('by', by)"])
def test_a_decorator_with_a_side_effect_needs_a_new_import(judge, effect):
    assert judge(SCALED % effect, "def test(): assert lib.SEEN == {'by': 3}", "3", "4")[0] == "killed"


def test_a_decorated_function_that_ran_at_import_needs_a_new_import(judge):
    assert judge(SCALED % "pass", "GOT = lib.same(1)\ndef test(): assert lib.same(1) == GOT", "3", "4")[0] == "survived"


def test_a_mutant_that_changes_both_sides_of_a_comparison_survives(judge):
    tests = "EXPECTED = lib.add(1)\ndef test(): assert lib.add(1) == EXPECTED"
    assert judge(ADD, tests, "+", "-")[0] == "survived"


def test_state_that_only_the_mutant_leaves_reaches_a_later_test(judge):
    source = "ORDER = [2, 1]\ndef least():\n    items = list(ORDER)\n    items.sort()\n    return items[0]\n"
    tests = "def test_a(): assert lib.least() == 1\ndef test_b(): assert lib.ORDER == [2, 1]"
    assert judge(source, tests, "list(ORDER)", "ORDER")[0] == "killed"


@pytest.mark.parametrize("flags", ["", "'-I', '-S',"])
def test_a_child_interpreter_sees_the_mutant(judge, flags):
    tests = f"""
        import subprocess, sys
        def test(): assert subprocess.check_output([sys.executable, {flags} lib.__file__], env={{}}).strip() == b"2"
    """
    assert judge(ADD + "if __name__ == '__main__':\n    print(add(1))\n", tests, "+", "-")[0] == "killed"


def test_a_file_opened_at_import_is_not_shared_between_runs(judge):
    source = "STREAM = open(__file__)\ndef first():\n    return STREAM.read(1 + 0)\n"
    assert judge(source, "def test(): assert lib.first()[0] == 'S'", "0", "1") == ("survived", COLD)


@pytest.mark.parametrize(
    ("mutated", "status"),
    [
        ("while True: pass", "timeout"),
        ("return f()", "killed"),
        ("return bytearray(2**40)", "killed"),
        ("raise SystemExit(0)", "killed"),
        ("__import__('os').abort()", "killed"),
        ("__import__('os')._exit(3)", "killed"),
        ("__import__('os')._exit(0)", "survived"),
        ("__import__('pytest').skip()", "survived"),
    ],
)
def test_a_mutant_that_runs_wild_gets_the_verdict_of_a_fresh_pytest(judge, mutated, status):
    assert judge("def f():\n    return 1\n", "def test(): assert lib.f()", "return 1", mutated)[0] == status


def test_a_loop_that_is_long_on_the_unchanged_code_too_is_no_hang(judge, monkeypatch):
    monkeypatch.setattr("auditor.engine.runner._STEP_FLOOR", 100)
    source = "def f():\n    n = 0\n    while n < 500:\n        n += 2\n    return n\n"
    assert judge(source, "def test(): assert lib.f() == 500", "2", "1") == ("survived", WARM)


def test_a_mutant_that_waits_for_ever_times_out(judge):
    settings = {"pyproject.toml": "[tool.audit]\ntimeout = 3\n"}
    waiting = "__import__('threading').Event().wait()"
    assert judge("def f():\n    return 1\n", "def test(): assert lib.f()", "1", waiting, settings)[0] == "timeout"


@pytest.mark.parametrize(
    "tests",
    [
        "@pytest.fixture\ndef end():\n    yield\n    assert lib.add(1) == 2\ndef test(end): assert lib",
        "@pytest.mark.xfail(strict=True)\ndef test(): assert lib.add(1) == 0",
        "import unittest\nclass T(unittest.TestCase):\n    def test(self):\n"
        "        with self.subTest(1): self.assertEqual(lib.add(1), 2)",
        "import warnings\n@pytest.mark.filterwarnings('error')\ndef test():\n    if not lib.add(1): warnings.warn('x')",
    ],
    ids=["teardown", "strict xfail", "subtest", "warning"],
)
def test_every_way_of_failing_a_run_is_a_kill(judge, tests):
    assert judge(ADD, tests, "+", "-")[0] == "killed"


def test_every_killer_is_found_also_after_one_that_ends_the_process(judge):
    tests = """
        import os
        def test_a(): assert lib.add(1) == 2
        def test_b(): assert lib.add(0)
        def test_c(): assert lib.add(1) or os._exit(1)
        def test_d(): assert lib.add(2) == 3
    """
    assert judge(ADD, tests, "+", "-", every_killer=True) == ["test_a", "test_c", "test_d"]


JAR = """
import weakref

kept, watched = [], weakref.WeakSet()

class Jar:
    coins = 0

    def fill(self):
        self.coins = 1
"""
FILLING = "import lib\nJAR = lib.Jar()\n{}\n\ndef test_fill():\n    JAR.fill()\n"


@pytest.mark.parametrize(
    ("way_out", "way_in"),
    [
        ("lib.kept.append(JAR)", "lib.kept[0]"),
        ("def test_keep(): lib.kept.append(JAR)", "lib.kept[0]"),
        ("def test_keep(): lib.kept.append(lambda: JAR)", "lib.kept[0]()"),
        ("lib.watched.add(JAR)", "next(iter(lib.watched))"),
        ("", "__import__('test_a').JAR"),
        ("class Big(lib.Jar): one = JAR", "lib.Jar.__subclasses__()[0].one"),
        ("import string; string.jar = JAR", "__import__('string').jar"),
    ],
)
def test_a_test_files_own_object_may_reach_a_later_file(judge, way_out, way_in):
    tests = f"def test_count():\n    assert {way_in}.coins == 1\n"
    assert judge(JAR, tests, "1", "2", {"test_a.py": FILLING.format(way_out)})[0] == "killed"


def test_a_test_files_own_object_reaches_its_later_tests(judge):
    filling = FILLING.format("") + "\ndef test_count():\n    assert JAR.coins == 1\n"
    assert judge(JAR, "def test_other(): pass", "1", "2", {"test_a.py": filling})[0] == "killed"


def test_a_mutant_may_let_a_test_files_own_object_out(judge):
    source = JAR + "        if self.coins > 1:\n            kept.append(self)\n"
    tests = "def test_none_kept():\n    assert not lib.kept\n"
    assert judge(source, tests, ">", ">=", {"test_a.py": FILLING.format("")})[0] == "killed"


def test_other_files_do_not_run_for_a_change_that_stays_in_one(judge, ran):
    assert judge(JAR, "def test_other(): pass", "1", "2", {"test_a.py": FILLING.format("")})[0] == "survived"
    assert len(ran) == 1


OTHER = """
    @scaled(7)
    def other(x):
        return x
    TABLE = {"other": other}
"""
TWO_DECORATED = SCALED % "pass" + OTHER
SLOW_NEIGHBOUR = "import time\ndef test_neighbour(): time.sleep(0.03); assert lib.same(1) == 3\n"


@pytest.mark.parametrize(
    "use",
    [
        "lib.other(1)",
        "lib.TABLE['other'](1)",
        "__import__('concurrent.futures').futures.ThreadPoolExecutor().submit(lib.other, 1).result()",
    ],
)
def test_a_decorated_function_is_told_from_its_neighbour_however_it_is_called(judge, use):
    assert judge(TWO_DECORATED, f"{SLOW_NEIGHBOUR}def test(): assert {use} == 7", "7", "8")[0] == "killed"


def test_a_decorated_function_may_be_made_anew_by_one_test_and_called_by_another(judge):
    tests = f"{SLOW_NEIGHBOUR}def test_a(): __import__('importlib').reload(lib)\ndef test_b(): assert lib.other(1) == 7"
    assert judge(TWO_DECORATED, tests, "7", "8")[0] == "killed"


def test_the_callers_of_a_decorated_neighbour_are_not_run(judge, ran):
    assert judge(TWO_DECORATED, f"{SLOW_NEIGHBOUR}def test(): assert lib.other(1)", "7", "8") == ("survived", WARM)
    assert ran == [1]


def test_a_project_that_is_its_own_plugin_is_imported_anew_for_each_mutant(judge):
    more = {"pytest.ini": "[pytest]\naddopts = -p lib\n"}
    assert judge("SIZE = 3\nAREA = SIZE * 2\n", "def test(): assert lib.AREA == 6", "3", "4", more) == ("killed", COLD)


def test_a_function_whose_code_the_project_keeps_needs_a_new_import(judge):
    source = ADD + "KNOWN = {add.__code__}\n"
    assert judge(source, "def test(): assert lib.add(0) and lib.add.__code__ in lib.KNOWN", "+", "-")[0] == "survived"


def test_asking_the_system_for_a_library_at_import_keeps_the_warm_route(judge):
    source = "import ctypes.util\nctypes.util.find_library('m')\n" + ADD
    assert judge(source, "def test(): assert lib.add(1) == 2", "+", "-") == ("killed", WARM)


def test_a_child_that_runs_the_file_as_a_script_is_followed(judge):
    tests = "import subprocess, sys\ndef test(): assert subprocess.run([sys.executable, 'lib.py']).returncode == 0"
    assert judge(ADD, tests, "+", "-") == ("no-coverage", set())


def test_a_temporary_file_is_no_state_that_later_tests_need(judge, ran):
    tests = "import tempfile\ndef test_a(): tempfile.NamedTemporaryFile().close()\ndef test_b(): assert lib.add(2)"
    assert judge(ADD, tests, "+", "-") == ("survived", WARM)
    assert ran == [1]


PAD = "def pad(x, by=3):\n    return x + by\n"


@pytest.mark.parametrize(
    ("source", "check"),
    [
        (PAD, "lib.pad(1) == 4"),
        ("def pad(x, y=0, *, by=3):\n    return x + by\n", "lib.pad(1) == 4"),
        ("class A:\n    @staticmethod\n    def pad(x=1,\n        by=3):\n        return x + by\n", "lib.A.pad() == 4"),
        (PAD, "inspect.signature(lib.pad).parameters['by'].default == 3"),
    ],
)
def test_a_default_is_changed_in_place(judge, source, check):
    assert judge(source, f"import inspect\ndef test(): assert {check}", "3", "4") == ("killed", WARM)


@pytest.mark.parametrize("use", ["pad(0)", "__import__('inspect').signature(pad).parameters['by'].default"])
def test_a_default_that_is_used_at_import_needs_a_new_import(judge, use):
    assert judge(f"{PAD}SEEN = {use}", "def test(): assert lib.SEEN == 3", "3", "4") == ("killed", COLD)


def test_a_default_that_is_replaced_at_import_stays_so(judge):
    assert judge(f"{PAD}pad.__defaults__ = (2 + 1,)", "def test(): assert lib.pad(0) == 3", "3", "4")[0] == "survived"


def test_a_default_that_cannot_be_worked_out_fails_the_import(judge):
    assert judge("def unused(by=3 // 1):\n    return by\n", "def test(): assert lib", "1", "0")[0] == "killed"


def test_a_default_with_a_mangled_name_is_still_judged(judge):
    source = "class A:\n    def pad(self, *, __by=3):\n        return __by\n"
    assert judge(source, "def test(): assert lib.A().pad() == 3", "3", "4")[0] == "killed"


def test_a_generator_that_was_made_at_import_has_taken_its_default(judge):
    source = "def numbers(start=3):\n    yield start\nIDS = numbers()\n"
    assert judge(source, "def test(): assert next(lib.IDS) == 3", "3", "4")[0] == "killed"


def test_a_signature_is_seen_to_be_read_through_a_path_with_dots(judge):
    source = f"{PAD}SEEN = __import__('inspect').signature(pad).parameters['by'].default"
    more = {"sub/keep": "", "conftest.py": "import os, sys\nsys.path.insert(0, os.getcwd() + '/sub/..')\nimport lib"}
    assert judge(source, "def test(): assert lib.SEEN == 3", "3", "4", more)[0] == "killed"


def test_a_folder_that_a_plugin_makes_as_it_loads_is_there_in_every_run(judge, tmp_path_factory, monkeypatch):
    plugins = write_tree(tmp_path_factory.mktemp("site"), {"plug.py": "import tempfile\nFOLDER = tempfile.mkdtemp()"})
    monkeypatch.setenv("PYTHONPATH", str(plugins))
    tests = "import os, plug\ndef test(): assert os.path.isdir(plug.FOLDER) and lib.add(1) == 2"
    assert judge(ADD, tests, "+", "-", {"pytest.ini": "[pytest]\naddopts = -p plug\n"})[0] == "killed"


@pytest.mark.parametrize(("choices", "status"), [("1, 2", "killed"), ("1, 1", "survived")])
@pytest.mark.parametrize("hidden_state", ["", "import threading\nLOCAL = threading.local()\n"], ids=["some", "all"])
def test_a_mutant_that_was_lucky_with_random_numbers_meets_others(judge, choices, status, hidden_state):
    source = hidden_state + "import random\ndef pick():\n    return random.choice([1])\n"
    lucky = {"conftest.py": "import random\nrandom.setstate(random.Random(1).getstate())\n"}
    assert judge(source, "def test(): assert lib.pick() == 1", "1", choices, lucky)[0] == status


def test_a_named_tuple_hides_no_state(judge, ran):
    source = "import collections\nPoint = collections.namedtuple('Point', 'x y')\n" + ADD
    tests = "def test_other(): assert lib.Point(1, 2).x == 1\ndef test(): assert lib.add(0) == 1"

    assert judge(source, tests, "x + 1", "1") == ("survived", WARM)
    assert ran == [1]


def test_the_time_limit_allows_for_the_start_that_a_fork_is_spared(judge, monkeypatch):
    monkeypatch.setattr("auditor.engine.runner._GRACE_SECONDS", 0)
    monkeypatch.setattr(Lane, "start_seconds", property(lambda _: 2.0, lambda *_: None), raising=False)

    assert judge(ADD, "def test(): assert lib.add(1)", "1", "(__import__('time').sleep(2) or 1)")[0] == "survived"
