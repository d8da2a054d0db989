"""Which files are the suite, and what pytest's own settings say about them."""

import pytest
from sample_trees import CODE, suite_importing, write_tree

from auditor.project.discovery import discover
from auditor.project.model import Options

TEST = suite_importing("shop")
UNITTEST = "class Sums(unittest.TestCase):\n    def test_it(self):\n        self.assertTrue(1)\n"

# In the order in which pytest looks for them.
SETTINGS_FILES = {
    "pytest.toml": "[pytest]\npython_files = ['{}']",
    ".pytest.toml": "[pytest]\npython_files = ['{}']",
    "pytest.ini": "[pytest]\npython_files = {}",
    ".pytest.ini": "[pytest]\npython_files = {}",
    "pyproject.toml": "[tool.pytest.ini_options]\npython_files = '{}'",
    "tox.ini": "[pytest]\npython_files = {}",
    "setup.cfg": "[tool:pytest]\npython_files = {}",
}


@pytest.fixture
def suite_of(tmp_path):
    def find(files):
        return list(discover(write_tree(tmp_path, {"shop.py": CODE} | files), Options()).test_files)

    return find


@pytest.mark.parametrize(
    ("text", "is_test"),
    [
        (UNITTEST, True),
        (TEST + TEST + CODE, True),
        (TEST + CODE, False),
        ("def test_connection(): return ping()", False),
        ("class TestBed:\n    def run(self):\n        assert 'def test_'", False),
    ],
    ids=["test-case", "two-of-three", "half", "no-assertion", "no-test-function"],
)
def test_a_file_under_any_name_is_a_test_if_it_holds_mostly_tests(suite_of, text, is_test):
    assert suite_of({"verify.py": text}) == ["verify.py"] * is_test


def test_a_conftest_is_never_the_product(suite_of):
    assert suite_of({"app/__init__.py": "", "app/conftest.py": CODE}) == ["app/conftest.py"]


@pytest.mark.parametrize(
    ("folder", "tests", "is_suite"),
    [
        ("test", [], True),
        ("app/Tests", [], True),
        ("app/test", [], False),
        ("e2e", [], False),
        ("e2e", ["test_a.py"], True),
        ("app/api-specs", ["test_a.py", "tests.py"], True),
        ("checks", ["test_a.py"], False),
        ("app/testing", ["tests/test_a.py"], False),
        ("app/testing", ["test_a.py", "test_util.py"], False),
        ("app/testing", ["util_test.py"], False),
        ("unit_tests", ["test_util.py"], True),
    ],
)
def test_a_helper_is_of_the_suite_only_in_a_test_folder(suite_of, folder, tests, is_suite):
    files = {f"{folder}/util.py": CODE, "test_shop.py": TEST} | {f"{folder}/{name}": TEST for name in tests}
    assert (f"{folder}/util.py" in suite_of(files)) == is_suite


@pytest.mark.parametrize(
    ("folder", "names", "is_suite"),
    [
        ("checks", ["test_a.py"], True),
        ("checks", ["test_a.py", "data/__init__.py"], True),
        ("checks", ["test_a.py", "more.py"], False),
        ("checks", ["deep/test_a.py"], False),
        ("checks", ["test_a.py", "__init__.py"], False),
        ("checks", ["test_a.py", "test_util.py"], False),
        ("lib", ["test_a.py"], False),
    ],
)
def test_a_folder_in_testpaths_is_the_suite_unless_it_looks_like_source(suite_of, folder, names, is_suite):
    tests = {f"{folder}/{name}": TEST for name in names if "test_" in name} | {"test_shop.py": TEST}
    others = {f"{folder}/{name}": CODE for name in [*names, "util.py"] if "test_" not in name}
    suite = suite_of(tests | others | {"pytest.ini": f"[pytest]\ntestpaths = ./{folder}/"})
    assert suite == sorted(tests | others if is_suite else tests)


def test_testpaths_do_not_swallow_the_only_source(tmp_path):
    files = {"app/shop.py": CODE, "app/test_a.py": TEST, "conftest.py": "", "setup.py": ""}
    project = discover(write_tree(tmp_path, files | {"pytest.ini": "[pytest]\ntestpaths = app"}), Options())
    assert project.test_files == ("app/test_a.py", "conftest.py")


@pytest.mark.parametrize(("pattern", "suite"), [("qa/*.py", ["app/qa/sums.py"]), ("*.py", []), ("'unclosed", [])])
def test_python_files_may_name_a_folder_but_not_everything(suite_of, pattern, suite):
    assert suite_of({"app/qa/sums.py": CODE, "pytest.ini": f"[pytest]\npython_files = {pattern}"}) == suite


@pytest.mark.parametrize("first", SETTINGS_FILES)
def test_only_the_first_of_pytests_settings_files_counts(suite_of, first):
    names = list(SETTINGS_FILES)
    files = {name: SETTINGS_FILES[name].format("a.py" if name == first else "b.py") for name in names}
    present = {name: files[name] for name in names[names.index(first) :]}
    assert suite_of(present | {"a.py": CODE, "b.py": CODE}) == ["a.py"]


@pytest.mark.parametrize(
    ("file", "text", "counts"),
    [
        ("pytest.toml", "", True),
        ("pytest.ini", "", True),
        ("tox.ini", "[pytest]", True),
        ("tox.ini", "not even INI", False),
        ("pyproject.toml", "[tool.ruff]", False),
    ],
)
def test_a_file_without_settings_counts_only_if_it_is_meant_for_pytest(suite_of, file, text, counts):
    suite = suite_of({"a.py": CODE, "setup.cfg": "[tool:pytest]\npython_files = a.py", file: text})
    assert suite == ([] if counts else ["a.py"])


def test_oddities_in_an_ini_file_are_put_up_with(suite_of):
    text = "[tox]\nbare\n[tox]\n[pytest]\nlog_format = %(message)s\npython_files = a.py ; b.py"
    assert suite_of({"a.py": CODE, "b.py": CODE, "tox.ini": text}) == ["a.py"]
