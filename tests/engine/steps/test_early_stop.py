"""Later tests are skipped only while nothing is left for them to find."""

import pytest
from judged_edits import ADD, needs_fork, project_of, statuses, verdicts

pytestmark = needs_fork


def test_a_test_that_does_not_meet_the_mutant_is_not_run_for_it(tmp_path):
    tests = f"""
        def test_weak(): assert lib.add(1)
        def test_other(): assert open({str(tmp_path / "log")!r}).read() is not None
    """
    (tmp_path / "log").touch()
    assert verdicts(tmp_path / "work", project_of(ADD, tests), ("1", "2")) == ["survived early-stop"]


def test_a_named_tuple_hides_no_state(verdict):
    source = "import collections\nPoint = collections.namedtuple('Point', 'x y')\n" + ADD
    assert verdict(source, "def test(): assert lib.add(lib.Point(1, 2).x)", "x + 1", "1") == "survived early-stop"


@pytest.mark.parametrize(
    ("definition", "leaving", "finding"),
    [
        ("SEEN = []", "SEEN.append(1)", "lib.SEEN"),
        ("class Rule: size = 0", "Rule.size = 1", "lib.Rule.size"),
        ("def memo(log=[]): return log", "memo().append(1)", "lib.memo()"),
        ("DATA = bytearray()", "DATA.append(1)", "lib.DATA"),
        ("ITEMS = iter([0, 1])", "next(ITEMS)", "next(lib.ITEMS)"),
        ("import csv", "csv.field_size_limit(5)", "lib.csv.field_size_limit() == 5"),
        ("import os", "os.umask(0o71)", "lib.os.umask(0o22) == 0o71"),
        ("import os", "open('left', 'w').close()", "lib.os.path.exists('left')"),
        ("import json", "json.JSONEncoder.item_separator = ';'", "lib.json.JSONEncoder.item_separator == ';'"),
        ("import math", "math.tau = 0", "lib.math.tau == 0"),
        ("", "import colorsys", "'colorsys' in __import__('sys').modules"),
    ],
)
def test_state_that_only_the_mutant_leaves_reaches_a_later_test(status, definition, leaving, finding):
    source = f"{definition}\ndef f():\n    pass\n    return 1\n"
    tests = f"def test_a(): assert lib.f()\ndef test_b(): assert not ({finding})"
    assert status(source, tests, "pass", leaving) == "killed"


def test_a_test_between_may_clear_what_the_mutant_left(status):
    source = "SEEN = []\ndef f():\n    pass\n    return 1\n"
    tests = (
        "def test_a(): assert lib.f()\ndef test_b(): lib.SEEN.clear()\ndef test_c(): assert not lib.SEEN and lib.f()"
    )
    assert status(source, tests, "pass", "SEEN.append(1)") == "survived"


def test_a_test_between_may_prepare_what_the_next_needs(tmp_path):
    source = "MODE = []\ndef add(x):\n    return x + 1 + sum(MODE)\n"
    tests = """
        def test_before(): assert lib.add(0) == 1
        def test_between(): lib.MODE.append(10)
        def test_after(): assert lib.add(1) > 5
    """
    edits = ("+ sum", "- sum"), ("x + 1", "1")
    assert statuses(tmp_path, project_of(source, tests), *edits) == ["killed", "survived"]


def test_a_parameter_that_the_mutant_changes_reaches_a_later_test(status):
    tests = """
        BOX = []
        @pytest.mark.parametrize("box", [BOX])
        def test_a(box): assert lib.f(box)
        def test_b(): assert not BOX
    """
    assert status("def f(box):\n    pass\n    return 1\n", tests, "pass", "box.append(1)") == "killed"


@pytest.mark.parametrize("scope", ["class", "module", "session"])
def test_a_wide_fixture_carries_the_mutants_work_to_a_later_test_and_to_its_own_end(tmp_path, scope):
    source = "def f(box):\n    box['a'] = 1\n    box['b'] = 2\n"
    tests = f"""
        @pytest.fixture(scope={scope!r})
        def box():
            yield (made := {{"a": 1, "b": 2}})
            assert made["b"] == 2
        class Test:
            def test_a(self, box): assert box
            def test_b(self, box): lib.f(box)
            def test_c(self, box): assert box["a"] == 1
    """
    assert statuses(tmp_path, project_of(source, tests), ("1", "0"), ("2", "0")) == ["killed", "killed"]


JAR = """
import weakref

kept, watched = [], weakref.WeakSet()

class Jar:
    coins = 0

    def fill(self):
        self.coins = 1
"""


@pytest.mark.parametrize(
    ("way_out", "way_in"),
    [
        ("def test_keep(): lib.kept.append(lambda: JAR)", "lib.kept[0]()"),
        ("lib.watched.add(JAR)", "next(iter(lib.watched))"),
        ("", "__import__('test_a').JAR"),
        ("class Big(lib.Jar): one = JAR", "lib.Jar.__subclasses__()[0].one"),
    ],
)
def test_a_test_files_own_object_may_reach_a_later_file(status, way_out, way_in):
    filling = f"import lib\nJAR = lib.Jar()\n{way_out}\n\ndef test_fill():\n    JAR.fill()\n"
    assert status(JAR, f"def test_count(): assert {way_in}.coins == 1", "1", "2", {"test_a.py": filling}) == "killed"
