"""Which Python files belong to the test suite."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from auditor.project.imports import SOURCE_CONTAINERS
from auditor.project.pytest_config import DEFAULT_PYTHON_FILES, PytestConfig
from auditor.project.tree import Tree, folders_of, is_within

_ALWAYS_TESTS = frozenset({"tests", "unittests", "testsuite", "testdata", "test_data"})
_TEST_WORDS = _ALWAYS_TESTS | {"test", "testing", "spec", "specs", "e2e", "integration", "acceptance"}
_TEST_SIGNS = re.compile(r"^[ \t]*(?:async )?def test|^class Test|^(?:import|from) (?:pytest|unittest|doctest)\b", re.M)
_TOP_LEVEL_NAME = re.compile(r"^(?:(?:async )?def|class) ([^\W_]\w*(?:\([\w., ]*TestCase\))?)", re.M)
_TEST_DEFINITION = re.compile(r"test_|Test[A-Z_]|.*TestCase\)")
_TEST_FUNCTION = re.compile(r"^[ \t]*(?:async )?def test_", re.M)
_ASSERTION = re.compile(r"^[ \t]*(?:assert\b|self\.assert)", re.M)


def find_suite(tree: Tree, files: Sequence[str], config: PytestConfig) -> set[str]:
    """Tests, conftests, and whatever shares a test folder with them."""
    tests = {file for file in files if _is_test_file(tree, file, config)}
    folders = {folder for file in files for folder in folders_of(file)}
    test_folders = {folder for folder in folders if _is_named_for_tests(tree, folder, tests)}
    suite = tests | {file for file in files if not test_folders.isdisjoint(folders_of(file))}
    for folder in folders.intersection(config.testpaths):
        inside = {file for file in files if is_within(file, folder)}
        if _holds_only_tests_and_helpers(folder, inside, tests) and set(files) - suite - inside - {"setup.py"}:
            suite |= inside
    return suite


def has_test_name(file: str) -> bool:
    name = posixpath.basename(file)
    return name in ("conftest.py", "tests.py", "test.py") or matches(file, DEFAULT_PYTHON_FILES)


def _is_test_file(tree: Tree, file: str, config: PytestConfig) -> bool:
    folder, name = posixpath.split(file)
    if name == "conftest.py":
        return True
    if has_test_name(file):
        # Within a package, `ab_test.py` or `test_client.py` may be the product.
        return not tree.is_package(folder) or bool(_TEST_SIGNS.search(tree.skim(file)))
    if matches(file, [pattern for pattern in config.python_files if not fnmatchcase("any.py", pattern)]):
        return True
    return _is_mostly_tests(tree.skim(file))


def matches(file: str, patterns: Sequence[str]) -> bool:
    name = posixpath.basename(file)
    return any(fnmatchcase(f"/{file}", f"*/{p}") if "/" in p else fnmatchcase(name, p) for p in patterns)


def _is_mostly_tests(text: str) -> bool:
    """Tests under a name that pytest overlooks are still no source."""
    if "def test_" not in text or not (_TEST_FUNCTION.search(text) and _ASSERTION.search(text)):
        return False
    names = _TOP_LEVEL_NAME.findall(text)
    return 2 * sum(bool(_TEST_DEFINITION.match(name)) for name in names) > len(names)


def _is_named_for_tests(tree: Tree, folder: str, tests: set[str]) -> bool:
    name = posixpath.basename(folder).lower()
    if name in _ALWAYS_TESTS or folder == "test":
        return True
    words = set(re.split(r"[\W_]+", name))
    if _TEST_WORDS.isdisjoint(words):
        return False
    # `testing` or `spec` may be the product, whose own tests then sit in a `tests` folder or beside their modules.
    own_tests = [file for file in tests if is_within(file, folder) and "/tests/" not in file.removeprefix(folder)]
    return bool(own_tests) and ("tests" in words or not any(_sits_beside_subject(tree, file) for file in own_tests))


def _sits_beside_subject(files: Tree | set[str], test: str) -> bool:
    folder, name = posixpath.split(test)
    subject = name.removeprefix("test_").replace("_test.py", ".py")
    return subject != name and posixpath.join(folder, subject) in files


def _holds_only_tests_and_helpers(folder: str, inside: set[str], tests: set[str]) -> bool:
    """`testpaths` also names source folders, for their doctests or for the tests within."""
    direct_tests = [file for file in inside & tests if posixpath.dirname(file) == folder]
    others = [file for file in inside - tests if not file.endswith("__init__.py")]
    return (
        folder not in SOURCE_CONTAINERS
        and f"{folder}/__init__.py" not in inside
        and len(direct_tests) >= max(len(others), 1)
        and not any(_sits_beside_subject(inside, file) for file in direct_tests)
    )
