"""One walk over the project, which lists what a private copy needs and follows no symlink."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from auditor.core import InputError

MAX_ENTRIES = 100_000
MAX_BYTES = 2 * 1024**3
MAX_DEPTH = 64
MAX_TEXT_BYTES = 16 * 1024**2

_LEFT_OUT = frozenset(
    {"__pycache__", "__MACOSX", "__pypackages__", "node_modules", ".tox", ".nox", ".eggs", ".pixi", ".direnv"}
    | {".pytest_cache", ".mypy_cache", ".ruff_cache", ".pytype", ".pyre", ".hypothesis", ".ipynb_checkpoints"}
    | {".mutmut-cache", ".git", ".hg", ".svn", ".bzr", ".jj"}
)
_JUNCTION = 0xA0000003  # Windows' other kind of link, which stat reports as a folder
_LIMIT_REMEDY = "Give the folder of one project, and move bulky data and build output out of it."


class Size(NamedTuple):
    entries: int
    bytes: int


UNLIMITED = Size(sys.maxsize, sys.maxsize)


class Tree:
    """The entries below `root`, as relative paths with "/", parents first. Raises InputError beyond its `room`."""

    def __init__(self, root: Path, *, sandbox: bool, room: Size | None = None, is_shallow: bool = False) -> None:
        self.root = root
        self.entries: list[str] = []
        self.python_files: list[str] = []  # regular files only: a symlink is no second source
        self.repositories: list[str] = []  # each `.git`, which is not among the entries
        self._sandbox = sandbox
        self._room = room or Size(MAX_ENTRIES, MAX_BYTES)
        self._is_shallow = is_shallow
        self._bytes = 0
        self._texts: dict[str, str] = {}
        self._walk("", depth=0)
        self._known = set(self.entries)
        self._drop_mutmut_output("mutants")

    @property
    def size(self) -> Size:
        return Size(len(self.entries), self._bytes)

    def __contains__(self, path: str) -> bool:
        return path in self._known

    def has_file(self, path: str) -> bool:
        return path in self and (self.root / path).is_file()

    def is_package(self, folder: str) -> bool:
        return f"{folder}/__init__.py" in self

    def read(self, path: str) -> bytes:
        """Raises OSError, also for a file too large to be code or settings."""
        with (self.root / path).open("rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_TEXT_BYTES:
                raise OSError(f"it is larger than {MAX_TEXT_BYTES // 1024**2} MiB")
            return file.read()

    def skim(self, path: str) -> str:
        """A file's text, good enough to search; empty where it cannot be read."""
        if path not in self._texts:
            try:
                self._texts[path] = self.read(path).decode("utf-8-sig", "replace")
            except OSError:
                self._texts[path] = ""
        return self._texts[path]

    def _drop_mutmut_output(self, folder: str) -> None:
        """mutmut mirrors the project into a folder, and leaves its own records there."""
        inside = [path.removeprefix(f"{folder}/") for path in self.entries if path.startswith(f"{folder}/")]
        modules = {path for path in inside if path.endswith(".py")}
        has_records = any(path == "mutmut-stats.json" or path.endswith(".py.meta") for path in inside)
        is_mirror = bool(modules) and "__init__.py" not in modules and modules <= set(self.python_files)
        if has_records or is_mirror:
            self.drop(folder)

    def drop(self, folder: str) -> None:
        self.entries = _outside(self.entries, folder)
        self.python_files = _outside(self.python_files, folder)
        self.repositories = _outside(self.repositories, folder)
        self._known = set(self.entries)

    def _walk(self, prefix: str, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise InputError(f"Folders in {self.root} nest more than {MAX_DEPTH} deep.", _LIMIT_REMEDY)
        for entry in self._list(prefix):
            path = prefix + entry.name
            try:
                status = entry.stat(follow_symlinks=False)
            except OSError:
                continue
            is_link = stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION
            is_folder = stat.S_ISDIR(status.st_mode) and not is_link
            if entry.name in _LEFT_OUT:
                if entry.name == ".git" and not self._sandbox:
                    self.repositories.append(path)
            elif is_link:
                if self._keeps_link(entry.path):
                    self.entries.append(path)
            elif is_folder:
                if not _is_environment(entry.path):
                    self.entries.append(path)
                    if not self._is_shallow:
                        self._walk(path + "/", depth + 1)
            elif stat.S_ISREG(status.st_mode):
                self._add_file(path, entry.path, status.st_size)

    def _list(self, prefix: str) -> list[os.DirEntry[str]]:
        found = []
        try:
            with os.scandir(self.root / prefix) as entries:
                for entry in entries:
                    found.append(entry)
                    if len(self.entries) + len(found) > self._room.entries:
                        raise InputError(
                            f"{self.root} holds more than {self._room.entries:,} files and folders.", _LIMIT_REMEDY
                        )
        except OSError as error:
            if not prefix:
                raise InputError(f"Cannot read {self.root}: {error.strerror}.", "Check its permissions.") from None
        return sorted(found, key=lambda entry: entry.name)

    def _add_file(self, path: str, location: str, size: int) -> None:
        if path.endswith(".py"):
            self.python_files.append(path)
        if not os.access(location, os.R_OK):
            return
        self.entries.append(path)
        self._bytes += size
        if self._bytes > self._room.bytes:
            raise InputError(f"{self.root} holds more than {self._room.bytes / 1024**3:g} GiB of files.", _LIMIT_REMEDY)

    def _keeps_link(self, location: str) -> bool:
        if self._sandbox and not Path(os.path.realpath(location)).is_relative_to(self.root):
            return False
        return not _is_environment(location)


def is_within(path: str, folder: str) -> bool:
    return folder in (".", path) or path.startswith(folder + "/")


def relative(path: Path, root: Path) -> str:
    """With "/", and with ".." where the path is not below the root."""
    return os.path.relpath(path, root).replace(os.sep, "/")


def folders_of(path: str) -> list[str]:
    """The folders above a path, outermost first, without the root."""
    parts = path.split("/")
    return ["/".join(parts[:count]) for count in range(1, len(parts))]


def _outside(paths: Iterable[str], folder: str) -> list[str]:
    return [path for path in paths if not is_within(path, folder)]


def _is_environment(location: str) -> bool:
    def has(*names: str) -> bool:
        return any(os.path.lexists(os.path.join(location, name)) for name in names)

    # One that was uploaded or committed may have lost its mark.
    is_unmarked = has("Lib/site-packages", "Scripts/activate.bat") or (has("bin/activate") and has("lib"))
    return has("pyvenv.cfg", "conda-meta") or (is_unmarked and not has("tests", "test"))
