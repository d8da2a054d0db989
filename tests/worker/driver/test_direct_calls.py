"""Tests and fixtures that are called as plain functions must meet what pytest would have given them."""

from judged_edits import ADD, baseline_of, needs_fork, statuses

from auditor.execution.baseline import cases_of

pytestmark = needs_fork

# Under pytest's own protocol, its `runner` module is among the callers of every test.
DIRECT = """
    import inspect, pytest, lib
    def is_direct():
        frame = inspect.currentframe()
        while frame and frame.f_globals["__name__"] != "_pytest.runner":
            frame = frame.f_back
        return not frame
"""


def traced_outcomes(root, files):
    with baseline_of(root, {"lib.py": ADD, **files}) as (_, baseline):
        return {case.id.rpartition("::")[2]: case.outcome for case in cases_of(baseline.traced)}


def test_the_traced_run_calls_simple_tests_directly_and_leaves_the_rest_to_pytest(tmp_path):
    tests = """
    def skip_if_direct():
        if is_direct():
            pytest.skip()
    @pytest.fixture
    def simple(monkeypatch): yield 1
    @pytest.fixture
    def asking(request): return 1
    @pytest.fixture(params=[1])
    def varied(request): return request.param
    @pytest.mark.parametrize("x", [1])
    def test_simple(simple, x): skip_if_direct()
    def test_asking(asking): skip_if_direct()
    def test_varied(varied): skip_if_direct()
    def test_hooked(caplog): skip_if_direct()
    def test_expected(): pytest.xfail()
    """
    hook = "def pytest_fixture_setup(): pass"
    files = {"test_lib.py": DIRECT + tests, "sub/conftest.py": hook}
    files["sub/test_sub.py"] = DIRECT + "\n    def test_under_a_hook(): assert not is_direct()"

    assert traced_outcomes(tmp_path, files) == {
        "test_simple[1]": "skipped",
        "test_expected": "xfailed",
        **dict.fromkeys(["test_asking", "test_varied[1]", "test_hooked", "test_under_a_hook"], "passed"),
    }


def test_the_traced_run_is_repeated_where_a_test_needs_pytests_protocol(tmp_path):
    tests = "\n    def test(): assert not is_direct()"

    assert traced_outcomes(tmp_path, {"test_lib.py": DIRECT + tests}) == {"test": "passed"}


def test_fixtures_are_made_and_ended_in_pytests_order(tmp_path):
    source = "def add(x):\n    return x + 1\ndef close():\n    return 'closed'\ndef start():\n    return 5\n"
    conftest = """
        import pytest, lib
        @pytest.fixture
        def log():
            entries = []
            yield entries
            assert entries == ["auto", "inner", "outer", "test", "outer ends", "closed", "auto ends"]
        @pytest.fixture(autouse=True)
        def auto(log):
            log.append("auto")
            yield
            log.append("auto ends")
        @pytest.fixture
        def inner(log):
            log.append("inner")
            yield 10 // lib.start()
            log.append(lib.close())
        @pytest.fixture
        def outer(inner, log, x):
            log.append("outer")
            yield inner + x
            log.append("outer ends")
    """
    tests = """
        import pytest, lib
        class TestAdd:
            @pytest.mark.parametrize("x", [1, 2])
            def test(self, outer, log, x):
                log.append("test")
                assert not vars(self)
                self.used = True
                assert lib.add(outer) == x + 3
    """
    edits = [("+", "-"), ("'closed'", "''"), ("5", "0"), ("5", "4"), ("x + 1", "1 + x")]

    found = statuses(tmp_path, {"lib.py": source, "conftest.py": conftest, "test_lib.py": tests}, *edits)

    assert found == ["killed"] * 3 + ["survived"] * 2


def test_a_wide_fixture_is_made_anew_when_its_parameter_changes(tmp_path):
    source = """
        def size(kind):
            if kind == "second":
                return 20
            if kind == "default":
                return 30
            return 10
    """
    tests = """
        import pytest, lib
        @pytest.fixture(scope="module")
        def derived(kind): return kind
        @pytest.mark.parametrize("kind", ["first", "second"], scope="module")
        def test_derived(derived): assert lib.size(derived) > 0

        @pytest.fixture(scope="module")
        def chosen(request): return getattr(request, "param", "default")
        @pytest.mark.parametrize("chosen", ["first"], indirect=True)
        def test_chosen(chosen): assert lib.size(chosen) > 0
        def test_default(chosen): assert lib.size(chosen) > 0
    """

    assert statuses(tmp_path, {"lib.py": source, "test_lib.py": tests}, ("20", "0"), ("30", "0")) == ["killed"] * 2


def test_a_run_moves_between_modules_and_classes(tmp_path):
    case = "import unittest, lib\nclass Test(unittest.TestCase):\n    def setUp(self): self.x = {}\n"
    case += "    def test(self): self.assertEqual(lib.add(self.x), self.x + 1)"
    files = {"lib.py": ADD, "test_a.py": case.format(0), "test_b.py": case.format(1)}
    edits = [("x + 1", "1"), ("x + 1", "2"), ("x + 1", "1 + x"), ("x + 1", "1 - x")]

    assert statuses(tmp_path, files, *edits) == ["killed", "killed", "survived", "killed"]


def test_a_protocol_hook_in_another_folder_wraps_every_test(tmp_path):
    conftest = """
        import os, pytest
        @pytest.hookimpl(wrapper=True)
        def pytest_runtest_protocol():
            os.environ["STRICT"] = "1"
            try:
                return (yield)
            finally:
                del os.environ["STRICT"]
    """
    files = {
        "lib.py": "def add(x):\n    return x + 1\n",
        "other/conftest.py": conftest,
        "test_lib.py": "import os, lib\ndef test(): assert lib.add(0) == 1 or 'STRICT' not in os.environ",
    }
    assert statuses(tmp_path, files, ("+", "-")) == ["killed"]
