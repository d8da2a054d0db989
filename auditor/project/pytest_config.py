"""What the project tells pytest about its tests, and pytest arguments that work in a copy."""

from __future__ import annotations

import os
import posixpath
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from auditor.project.config_files import Table, ini_section, toml_table
from auditor.project.tree import Tree

DEFAULT_PYTHON_FILES = ("test_*.py", "*_test.py")

_OPTION_AND_VALUE = re.compile(r"(--?[\w-]+=|-c(?=.))?(.*?)(::.*)?", re.DOTALL)


@dataclass(frozen=True)
class PytestConfig:
    python_files: tuple[str, ...]
    testpaths: tuple[str, ...]
    pythonpath: tuple[str, ...]


def read_pytest_config(tree: Tree) -> PytestConfig:
    table = _first_table(tree)
    return PytestConfig(
        python_files=_words(table.get("python_files")) or DEFAULT_PYTHON_FILES,
        testpaths=tuple(posixpath.normpath(path) for path in _words(table.get("testpaths"))),
        pythonpath=tuple(posixpath.normpath(path) for path in _words(table.get("pythonpath"))),
    )


def portable_args(args: Iterable[str], root: Path) -> tuple[str, ...]:
    """Makes absolute paths into the project relative: left alone, they would lead pytest out of the copy."""
    return tuple(_portable(arg, root) for arg in args)


def _portable(arg: str, root: Path) -> str:
    match = _OPTION_AND_VALUE.fullmatch(arg)
    if match is None or not os.path.isabs(match[2]):
        return arg
    for path in (Path(os.path.normpath(match[2])), Path(os.path.realpath(match[2]))):
        if path.is_relative_to(root):
            return (match[1] or "") + path.relative_to(root).as_posix() + (match[3] or "")
    return arg


def _first_table(tree: Tree) -> Table:
    """pytest takes all of its settings from one file: the first of these."""
    for file in ("pytest.toml", ".pytest.toml"):
        if tree.has_file(file):
            return toml_table(tree, file, "pytest") or {}
    for file in ("pytest.ini", ".pytest.ini"):
        if tree.has_file(file):
            return ini_section(tree, file, "pytest") or {}
    if native := toml_table(tree, "pyproject.toml", "tool", "pytest"):
        return toml_table(tree, "pyproject.toml", "tool", "pytest", "ini_options") or native
    for file, section in (("tox.ini", "pytest"), ("setup.cfg", "tool:pytest")):
        if (table := ini_section(tree, file, section)) is not None:
            return table
    return {}


def _words(value: object) -> tuple[str, ...]:
    """Lenient, since pytest itself has the better complaint about a malformed value."""
    if isinstance(value, list):
        return tuple(str(item) for item in value)
    try:
        return tuple(shlex.split(value)) if isinstance(value, str) else ()
    except ValueError:
        return ()
