"""A Django project whose tests only `manage.py test` knows how to run."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from auditor.project.pytest_config import PytestConfig
from auditor.project.suite import matches
from auditor.project.tree import Tree

_SETTINGS = "DJANGO_SETTINGS_MODULE"
_SETS_ITSELF_UP = re.compile(rf"settings\.configure\(|django\.setup\(|environ\W*(?:setdefault\W*)?{_SETTINGS}")
_HAS_TESTS = re.compile(r"^[ \t]*(?:(?:async )?def test\w*\(|class \w+\(.*,.*TestCase\))", re.M)
_LOOKS_LIKE_A_CASE = re.compile(r"TestCase|\bself\.assert|^[ \t]*assert\b", re.M)
_NEEDS_DJANGO = re.compile(r"^[ \t]*(?:from|import) (?:django|rest_framework)\.test\b|\bdjango_db\b", re.M)


@dataclass(frozen=True)
class ManagePy:
    path: str
    python_files: tuple[str, ...] = ()  # pytest's patterns with those that Django adds; empty where it adds none


def find_manage_py(tree: Tree, config: PytestConfig, arguments: Sequence[str]) -> ManagePy | None:
    """None where the project has set pytest up for Django, or its tests do without."""
    scripts = [file for file in tree.python_files if posixpath.basename(file) == "manage.py"]
    scripts = [file for file in scripts if file.count("/") <= 1 and "execute_from_command_line" in tree.skim(file)]
    options = (*config.addopts, *arguments)
    if not scripts or _SETTINGS.lower() in config.keys or any(option.startswith(("--ds", "-c")) for option in options):
        return None
    script = min(scripts, key=lambda file: file.count("/"))
    if "/" in script and (len(scripts) > 1 or _is_a_fixture(script)):
        return None
    named = [file for file in tree.python_files if matches(file, ("test*.py", *config.python_files))]
    tests = [file for file in named if _holds_tests(tree.skim(file))]
    conftests = [file for file in tree.python_files if posixpath.basename(file) == "conftest.py"]
    if any(_SETS_ITSELF_UP.search(tree.skim(file)) for file in (*tests, *conftests)) or "env" in config.keys:
        return None
    overlooked = [] if "python_files" in config.keys else [f for f in tests if not matches(f, config.python_files)]
    if not overlooked and not any(_NEEDS_DJANGO.search(tree.skim(file)) for file in (*tests, *conftests)):
        return None
    return ManagePy(script, _with_names(config.python_files, overlooked))


def _is_a_fixture(script: str) -> bool:
    """A library's suite or its docs may hold a whole site."""
    return script.startswith(("test", "example", "demo", "sample", "doc"))


def _holds_tests(text: str) -> bool:
    return bool(_HAS_TESTS.search(text) and _LOOKS_LIKE_A_CASE.search(text))


def _with_names(patterns: tuple[str, ...], files: Collection[str]) -> tuple[str, ...]:
    """Not Django's own test*.py, under which pytest would take a view in testimonials.py for a test."""
    return (*patterns, *sorted(set(map(posixpath.basename, files)))) if files else ()
