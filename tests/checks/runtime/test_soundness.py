"""Honest tests in many styles are sound, and each hollow one is named for what it is."""

import pytest
from evidence_suites import SUBJECT, codes_of, evidence_of, flaws_of, name_of, write_project

HONEST = """
    import asyncio, contextlib, importlib, json, random, subprocess, sys, unittest
    from unittest import mock
    from helpers import expect

    def test_helper():
        expect([(0, 1), (1, 2)], [(0, 2)])

    def test_fixture_asserts_afterwards(results):
        results.append(merge([(0, 3), (1, 2)]))

    def test_expects_nothing():
        assert merge([]) == []

    def test_only_sortedness():
        result = merge([(7, 8), (1, 2), (4, 5)])
        assert result == sorted(result)

    def test_only_proper_spans():
        assert all(start < end for start, end in merge([(7, 8), (1, 2)]))

    def test_raises():
        with pytest.raises(ValueError):
            merge([(2, 1)])

    def test_raises_by_hand():
        try:
            merge([(3, 1)])
        except ValueError:
            return
        pytest.fail("no error")

    @pytest.mark.parametrize("expectation", [pytest.raises(ValueError)])
    def test_given_expectation(expectation):
        with expectation:
            merge([(4, 1)])

    def test_fails_by_hand():
        if merge([(0, 4), (4, 5)]) != [(0, 5)]:
            pytest.fail("wrong")

    def test_gathers_failures():
        errors = []
        for end in (5, 6):
            try:
                assert merge([(0, end)]) == [(0, end)]
            except AssertionError as error:
                errors.append(error)
        assert not errors

    def test_adds_context():
        try:
            assert merge([(0, 7)]) == [(0, 7)]
        except AssertionError as error:
            raise AssertionError("more words") from error

    def test_spy():
        with mock.patch("spans.core.merge", wraps=merge) as spy:
            assert core.total([(0, 2), (1, 3)]) == 3
        spy.assert_called_once()

    def test_mock_assertion():
        listener = mock.Mock()
        listener(merge([(0, 8)]))
        listener.assert_called_once_with([(0, 8)])

    def test_subprocess():
        done = subprocess.run([sys.executable, "-m", "spans.core", "[[0, 2], [2, 4]]"], capture_output=True, env={})
        assert json.loads(done.stdout) == [[0, 4]]

    def test_importlib():
        assert getattr(importlib.import_module("spans." + "core"), "merge")([(1, 9)]) == [(1, 9)]

    def test_loop_against_a_model():
        rng = random.Random(1)
        for _ in range(20):
            spans = [(a, a + rng.randint(1, 3)) for a in rng.sample(range(12), 3)]
            points = lambda spans: {p for a, b in spans for p in range(a, b)}
            assert points(merge(spans)) == points(spans)

    def test_idempotent():
        once = merge([(0, 2), (1, 5)])
        assert merge(once) == once

    def test_deterministic_and_right():
        assert merge([(2, 3)]) == merge([(2, 3)])
        assert merge([(2, 3)]) == [(2, 3)]

    def test_in_a_coroutine():
        async def main():
            assert merge([(2, 4)]) == [(2, 4)]
        asyncio.run(main())

    @pytest.fixture(scope="module")
    def day():
        return merge([(5, 6), (0, 1)])

    def test_wide_fixture(day):
        assert day[0] == (0, 1)

    def test_wide_fixture_again(day):
        assert len(day) == 2

    class Checks:
        def assertListEqual(self, first, second): ...

        def check(self, spans, expected):
            self.assertListEqual(merge(spans), expected)

    class TestCase(unittest.TestCase, Checks):
        def test_base_class(self):
            self.check([(3, 4)], [(3, 4)])

        def test_subtests(self):
            for end in (8, 9):
                with self.subTest(end):
                    self.assertEqual(merge([(3, end)]), [(3, end)])

        def test_assert_raises(self):
            self.assertRaises(ValueError, merge, [(9, 1)])
"""
HONEST_FILES = {
    "pyproject.toml": """
        [tool.pytest.ini_options]
        pythonpath = [".", "tests"]
        addopts = "--doctest-modules"
    """,
    "tests/helpers.py": """
        import spans.core

        def expect(given, wanted):
            assert spans.core.merge(given) == wanted
    """,
    "tests/conftest.py": """
        import pytest

        @pytest.fixture
        def results():
            found = []
            yield found
            assert found == [[(0, 3)]]

        @pytest.hookimpl(wrapper=True)
        def pytest_runtest_makereport(item):
            item.last_report = yield
            return item.last_report
    """,
}

HOLLOW = """
    import contextlib, functools, inspect, threading, unittest
    from unittest import mock

    def quietly(test):
        @functools.wraps(test)
        def wrapper():
            try:
                test()
            except Exception:
                pass
        return wrapper

    def same(first, second):
        assert first == second

    def assert_merges(spans, expected):
        merge(spans)

    def join_up(items):
        done = []
        for a, b in sorted(items):
            if b < a:
                raise ValueError("backwards")
            if done and a <= done[-1][1]:
                done[-1] = (done[-1][0], max(b, done[-1][1]))
            else:
                done.append((a, b))
        return done

    def test_bare_comparison():
        merge([(0, 1)]) == [(0, 1)]

    def test_empty_helper():
        assert_merges([(0, 2)], [(0, 2)])

    def test_dead_branch():
        for span in merge([(0, 3)])[5:]:
            assert span == (0, 3)

    def test_tuple():
        assert (merge([(0, 4)]) == [], "message")

    def test_or_true():
        assert merge([(0, 5)]) == [] or True

    def test_literals():
        merge([(0, 6)])
        result = [(0, 6)]
        expected = [(0, 6)]
        assert result == expected

    @quietly
    def test_decorated():
        assert merge([(0, 7)]) == [(0, 7)]

    def test_suppressed():
        with contextlib.suppress(AssertionError):
            same(merge([(0, 8)]), [(0, 8)])

    def test_turned_into_a_skip():
        try:
            assert merge([(0, 9)]) == [(0, 9)]
        except AssertionError:
            pytest.skip("later")

    def test_in_a_thread():
        thread = threading.Thread(target=lambda: same(merge([(1, 2)]), [(1, 2)]))
        thread.start()
        thread.join()

    def test_itself_through_a_helper():
        same(merge([(1, 3)]), merge([(1, 3)]))

    def test_itself_sorted():
        result = merge([(1, 4)])
        assert sorted(result) == sorted(list(result))

    def test_monkeypatched(monkeypatch):
        monkeypatch.setattr(core, "merge", lambda spans: [(1, 5)])
        assert core.merge([(1, 5)]) == [(1, 5)]

    def test_renamed_copy():
        assert join_up([(1, 6)]) == [(1, 6)]

    def test_exists():
        assert callable(merge)

    def test_text_and_behaviour():
        assert merge([(1, 7)]) == [(1, 7)]
        assert "<=" in inspect.getsource(merge)

    def test_absent_text():
        assert merge([(1, 8)]) == [(1, 8)]
        assert "start < out" not in open(core.__file__).read()

    @pytest.mark.xfail
    def test_either_way():
        assert merge([(1, 9)]) == [(1, 9)]

    class TestCase(unittest.TestCase):
        def test_true(self):
            merge([(2, 3)])
            self.assertTrue(True)

        def test_equal_to_itself(self):
            self.assertEqual(merge([(2, 4)]), merge([(2, 4)]))
"""
HOLLOW_FLAWS = {
    "no-assertion": ["test_bare_comparison", "test_empty_helper", "test_dead_branch"],
    "constant-assertion": ["test_tuple", "test_or_true", "test_literals", "test_true"],
    "swallowed-assertion": ["test_decorated", "test_suppressed", "test_turned_into_a_skip", "test_in_a_thread"],
    "self-comparison": ["test_itself_through_a_helper", "test_itself_sorted", "test_equal_to_itself"],
    "subject-mocked": ["test_monkeypatched"],
    "subject-copied": ["test_renamed_copy"],
    "subject-not-called": ["test_exists"],
    "source-inspection": ["test_text_and_behaviour", "test_absent_text"],
    "skipped-tests": ["test_either_way"],
}

either_subject = pytest.mark.parametrize("subject", [SUBJECT, []], ids=["named", "all-sources"])


@either_subject
def test_honest_styles_are_sound(tmp_path, subject):
    evidence = evidence_of(write_project(tmp_path, HONEST, HONEST_FILES), subject=subject)
    assert flaws_of(evidence) == {}
    assert evidence.findings == []
    assert len(evidence.distinct_sound) == len(evidence.callers) == 25


@either_subject
def test_hollow_styles_are_named(tmp_path, subject):
    evidence = evidence_of(write_project(tmp_path, HOLLOW), subject=subject)
    assert flaws_of(evidence) == {name: code for code, names in HOLLOW_FLAWS.items() for name in names}
    assert codes_of(evidence, "error") == set(HOLLOW_FLAWS)
    assert [name_of(evidence, i) for i in sorted(evidence.baseline.left_out)] == HOLLOW_FLAWS["source-inspection"]


def test_what_only_looks_hollow_is_left_alone(tmp_path):
    tests = """
        from unittest import mock

        def test_constant():
            assert core.LIMIT == 100

        def test_own_equality():
            point = core.Point(1)
            assert point == point

        def test_argument_is_left_alone():
            spans = [(3, 4), (0, 1)]
            before = list(spans)
            merge(spans)
            assert spans == before

        def test_callback_sets_a_flag():
            heard = False
            def spans():
                nonlocal heard
                heard = True
                yield 0, 1
            merge(spans())
            assert heard

        def test_mocked_collaborator():
            with mock.patch.object(core, "merge", return_value=[(0, 4)]):
                assert core.total([]) == 4

        def test_mocked_method():
            point = core.Point(1)
            with mock.patch.object(point, "double", return_value=2):
                assert point.double() == 2

        def test_nothing():
            merge([])
    """
    evidence = evidence_of(write_project(tmp_path, tests))
    assert flaws_of(evidence) == {"test_mocked_method": "subject-mocked", "test_nothing": "no-assertion"}
    assert codes_of(evidence, "error") == set()


def test_results_computed_at_import_are_sabotaged_too(tmp_path):
    tests = """
        RESULT = merge([(5, 6), (0, 1)])

        def test_sorted():
            assert RESULT == sorted(RESULT)

        def test_against_itself():
            assert merge([(5, 6), (0, 1)]) == RESULT

        def test_type():
            assert isinstance(merge([(0, 1)]), list)
    """
    evidence = evidence_of(write_project(tmp_path, tests), subject=SUBJECT)
    assert flaws_of(evidence) == {"test_against_itself": "self-comparison", "test_type": "insensitive"}


def test_a_class_behind_a_reexport_can_be_the_subject(tmp_path):
    tests = """
        def test_exact():
            assert core.Point(2).double() == 4

        def test_type():
            assert isinstance(core.Point(2).double(), int)
    """
    root = write_project(tmp_path, tests, {"spans/__init__.py": "from .core import *\n"})
    assert flaws_of(evidence_of(root, subject=["spans.Point"])) == {"test_type": "insensitive"}


def test_a_suite_that_accepts_any_list_has_too_few_tests(tmp_path):
    root = write_project(tmp_path, "def test_type():\n    assert merge([(0, 1)]) is not None\n")
    assert codes_of(evidence_of(root, subject=SUBJECT), "error") == {"too-few-tests"}
