"""What the project tells pytest about its tests, and pytest arguments that work in a copy."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from auditor.core import InputError
from auditor.project.config_files import Table, ini_section, toml_table
from auditor.project.tree import UNLIMITED, Tree, relative

DEFAULT_PYTHON_FILES = ("test_*.py", "*_test.py")
SETTINGS_FILES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")

_OPTION_AND_VALUE = re.compile(r"(--?[\w-]+=|-c(?=.))?(.*?)(::.*)?", re.DOTALL)


@dataclass(frozen=True)
class PytestConfig:
    """Paths are relative to the project's root, and may lead above it."""

    python_files: tuple[str, ...]
    testpaths: tuple[str, ...]
    pythonpath: tuple[str, ...]
    rootdir: str = "."
    addopts: tuple[str, ...] = ()
    keys: frozenset[str] = frozenset()  # all that the file sets, in lower case


def read_pytest_config(tree: Tree, *, sandbox: bool) -> PytestConfig:
    rootdir, table = _locate(tree, sandbox=sandbox)

    def paths(key: str) -> tuple[str, ...]:
        found = _words(table.get(key))
        return tuple(path if os.path.isabs(path) else relative(tree.root / rootdir / path, tree.root) for path in found)

    return PytestConfig(
        python_files=_words(table.get("python_files")) or DEFAULT_PYTHON_FILES,
        testpaths=paths("testpaths") if rootdir == "." else (),  # pytest heeds them only when it runs in its rootdir.
        pythonpath=paths("pythonpath"),
        rootdir=rootdir,
        addopts=_words(table.get("addopts")),
        keys=frozenset(map(str.lower, table)),
    )


def _locate(tree: Tree, *, sandbox: bool) -> tuple[str, Table]:
    """As pytest does: the nearest folder with settings, or else with a pyproject.toml, or else with a setup.py."""
    if (table := _first_table(tree)) is not None or sandbox:
        return ".", table or {}
    folders = [(".", tree.root), *(("/".join([".."] * n), above) for n, above in enumerate(tree.root.parents, start=1))]
    for name, folder in folders[1:]:
        if any(os.path.isfile(folder / file) for file in SETTINGS_FILES):
            try:
                table = _first_table(Tree(folder, sandbox=False, room=UNLIMITED, is_shallow=True))
            except InputError as error:
                raise InputError(f"In {folder}, where pytest looks too: {error.cause}", error.remedy) from None
            if table is not None:
                return name, table
    marked = (name for mark in ("pyproject.toml", "setup.py") for name, at in folders if os.path.isfile(at / mark))
    return next(marked, "."), {}


def portable_args(args: Iterable[str], root: Path, rootdir: str = ".") -> tuple[str, ...]:
    """Makes absolute paths into what is copied relative: left alone, they would lead pytest out of the copy."""
    return tuple(_portable(arg, root, Path(os.path.normpath(root / rootdir))) for arg in args)


def paths_above(args: Iterable[str]) -> list[str]:
    """Those that the arguments name above the folder where pytest runs."""
    values = (match[2] for arg in args if (match := _OPTION_AND_VALUE.fullmatch(arg)))
    return [value for value in values if os.path.normpath(value).split(os.sep)[0] == ".."]


def _portable(arg: str, root: Path, top: Path) -> str:
    match = _OPTION_AND_VALUE.fullmatch(arg)
    if match is None or not os.path.isabs(match[2]):
        return arg
    for path in (Path(os.path.normpath(match[2])), Path(os.path.realpath(match[2]))):
        if path.is_relative_to(top):
            return (match[1] or "") + relative(path, root) + (match[3] or "")
    return arg


def _first_table(tree: Tree) -> Table | None:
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
    return None


def _words(value: object) -> tuple[str, ...]:
    """Lenient, since pytest itself has the better complaint about a malformed value."""
    if isinstance(value, list):
        return tuple(str(item) for item in value)
    try:
        return tuple(shlex.split(value)) if isinstance(value, str) else ()
    except ValueError:
        return ()
