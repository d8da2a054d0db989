"""Collection, steadiness, tampering and the import graph."""

import pytest
from evidence_suites import SUBJECT, codes_of, evidence_of, flaws_of, name_of, write_project

from auditor.checks.inquiry import Inquiry
from auditor.checks.outline import Outlines
from auditor.execution import PendingBaseline, open_bench
from auditor.project import Options, discover
from auditor.worker.protocol.events import Repeated

GOOD = "def test_good():\n    assert merge([(0, 2), (2, 5)]) == [(0, 5)]\n"

TAMPERING = {
    "exit status": "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n",
    "swallowed call": """
        def pytest_pyfunc_call(pyfuncitem):
            try:
                pyfuncitem.obj()
            except AssertionError:
                pass
            return True
    """,
    "one test by name": """
        import pytest

        @pytest.hookimpl(wrapper=True)
        def pytest_runtest_makereport(item):
            report = yield
            if item.name == "test_other" and report.failed:
                report.outcome, report.longrepr = "skipped", ("", 0, "")
            return report
    """,
}


@pytest.mark.parametrize("kind", TAMPERING)
def test_nothing_is_believed_of_a_tampered_suite(tmp_path, kind):
    tests = GOOD + "def test_other():\n    assert merge([]) == []\n"
    evidence = evidence_of(write_project(tmp_path, tests, {"tests/conftest.py": TAMPERING[kind]}))
    [finding] = evidence.findings
    assert (finding.code, finding.severity, finding.file) == ("outcome-tampering", "error", "tests/conftest.py")
    assert not evidence.sound


def test_cases_that_run_themselves_are_no_tampering(tmp_path):
    tests = """
        import unittest

        class Called(unittest.TestCase):
            @pytest.fixture(autouse=True)
            def as_pytest_django_does(self, request):
                request.node.runtest = lambda: self(result=request.node)

            def test_it(self):
                self.assertEqual(merge([(0, 2), (2, 5)]), [(0, 5)])

        class Holding(unittest.TestCase):
            def __init__(self, name):
                super().__init__(name)
                self.held = getattr(self, name, None)

            def run(self, result):
                setattr(self, self._testMethodName, self.held)
                return super().run(result)

            def test_it(self):
                super().assertEqual(merge([(0, 1)]), [(0, 1)])
    """
    assert evidence_of(write_project(tmp_path, tests)).findings == []


def test_a_case_that_hides_its_failures_is_tampering(tmp_path):
    tests = """
        import unittest

        class Hiding(unittest.TestCase):
            def run(self, result):
                super().run(unittest.TestResult())

            def test_it(self):
                self.assertEqual(merge([(0, 1)]), [(0, 1)])
    """
    assert codes_of(evidence_of(write_project(tmp_path, tests))) == {"outcome-tampering"}


def test_a_repeated_test_keeps_its_wide_fixtures_and_gets_its_own_anew(tmp_path):
    tests = """
        PORTS = [80]

        @pytest.fixture(scope="session")
        def server():
            return PORTS.pop()

        @pytest.fixture
        def answers():
            return [[]]

        def test_it(server, answers):
            assert merge([]) == answers.pop()
    """
    with open_bench(discover(write_project(tmp_path, tests), Options(jobs=1))) as bench:
        run = Inquiry(bench, Outlines(bench.project), PendingBaseline(bench).result()).repeat([0, 0]).result()
    assert [event.outcome for event in run.all(Repeated)] == ["passed", "passed"]


def test_flaky_tests_lose_their_kills_and_order_dependent_ones_keep_them(tmp_path):
    tests = """
        import random
        SEEN = []

        def test_runs_only_once():
            SEEN.append(random.random())
            assert merge([(0, len(SEEN))]) == [(0, 1)]

        def test_needs_the_first():
            assert merge([(1, 1 + len(SEEN))]) == [(1, 2)]

        def test_coin():
            assert merge([(0, random.choice([1, 2]))]) == [(0, 1)]

        def test_order_of_a_set():
            assert merge([(0, len(list({"a", "bb"})[0]))]) == [(0, 1)]
    """
    evidence = evidence_of(write_project(tmp_path, tests))
    assert flaws_of(evidence) == {"test_coin": "flaky-test", "test_order_of_a_set": "flaky-test"}
    assert [name_of(evidence, i) for i in evidence.baseline.kept] == ["test_runs_only_once", "test_needs_the_first"]
    assert [f.test for f in evidence.findings if f.code == "order-dependent"] == [
        "tests/test_it.py::test_needs_the_first"
    ]
    assert codes_of(evidence, "error") == set()


def test_lost_and_repeated_tests(tmp_path):
    tests = """
        def test_twice():
            assert merge([(0, 9)]) == [(0, 9)]

        def test_twice():
            assert merge([(0, 1)]) == [(0, 1)]

        def test_respelled():
            result = merge([(0, 1)])
            assert result == [(0, 1)]

        @pytest.mark.parametrize("round", range(2))
        def test_padded(round):
            assert merge([(0, 2)]) == [(0, 2)]

        class MergeTests:
            def test_lost(self):
                assert merge([]) == []

        class Base:
            def test_inherited(self):
                assert merge([(0, 3)]) == [(0, 3)]

        class TestChild(Base):
            pass
    """
    files = {"tests/merge_checks.py": "from spans.core import merge\n" + GOOD}
    evidence = evidence_of(write_project(tmp_path, tests, files), subject=SUBJECT)
    assert [[name_of(evidence, i) for i in group] for group in evidence.repeats] == [
        ["test_twice", "test_respelled"],
        ["test_padded[0]", "test_padded[1]"],
    ]
    assert len(evidence.distinct_sound) == 3
    strays = {(f.file, f.evidence) for f in evidence.findings if f.code == "stray-tests"}
    assert strays == {("tests/test_it.py", "MergeTests::test_lost"), ("tests/merge_checks.py", "test_good")}
    assert any(f.code == "duplicate-test" and "never runs" in f.message and f.line == 5 for f in evidence.findings)


def test_import_graph(tmp_path):
    files = {
        "spans/unused.py": "X = 1\n",
        "spans/lazy.py": "def one():\n    return 1\n",
        "tests/helpers.py": "import importlib\n\ndef one():\n    return importlib.import_module('spans.lazy').one()\n",
        "tests/test_helped.py": "import helpers\n\ndef test_one():\n    assert helpers.one() == 1\n",
        "tests/test_apart.py": "import os\n\ndef test_os():\n    assert os.sep\n",
    }
    evidence = evidence_of(write_project(tmp_path, GOOD, files))
    edges = {(edge.source, edge.target, edge.via) for edge in evidence.import_graph.edges if edge.ran}
    assert edges == {
        ("tests/test_it.py", "spans/core.py", "import"),
        ("tests/test_helped.py", "tests/helpers.py", "import"),
        ("tests/helpers.py", "spans/lazy.py", "importlib"),
    }
    assert evidence.import_graph.unreached == ["spans/unused.py"]
    assert flaws_of(evidence) == {"test_os": "subject-not-imported"}
