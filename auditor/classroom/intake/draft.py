"""A hand-in's files while they are being arranged. Nothing is written until the end, and never to the original."""

from __future__ import annotations

import ast
import io
import os
import shutil
import tokenize
import warnings
from pathlib import Path

from auditor.classroom.intake.litter import litter_among
from auditor.classroom.packets.model import is_test_path
from auditor.core import InputError
from auditor.project import Tree

ARRANGE = "Lay its files out as a project, as the starter does if there is one, and try again."

_LARGEST_CODE = 1024**2
_LARGEST_READ = 64 * 1024**2  # A notebook holds its pictures.


class Draft:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.notes: list[str] = []
        self.origins: dict[str, str] = {}  # for each file that was moved, its path as it was handed in
        entries = Tree(root, sandbox=True).entries
        litter = litter_among({tuple(path.split("/")) for path in entries})
        kept = [path for path in entries if tuple(path.split("/")) not in litter]
        self._links = [path for path in kept if (root / path).is_symlink()]
        self._folders = [path for path in kept if (root / path).is_dir() and not (root / path).is_symlink()]
        others = {*self._links, *self._folders}
        self.files: dict[str, Path | bytes] = {path: root / path for path in kept if path not in others}
        self._as_found = None if litter else dict(self.files)
        self._trees: dict[Path | bytes, ast.Module] = {}

    @property
    def is_changed(self) -> bool:
        return self.files != self._as_found

    @property
    def has_folders(self) -> bool:
        return any(not path.startswith(".") for path in self._folders)

    def ending(self, suffix: str) -> list[str]:
        """The files of a kind, but for hidden ones and build output."""
        paths = (path for path in self.files if path.endswith(suffix))
        return sorted(path for path in paths if "/." not in f"/{path}" and "/build/lib/" not in f"/{path}")

    @property
    def sources(self) -> list[str]:
        return [path for path in self.ending(".py") if not is_test_path(path) and path != "setup.py"]

    def read(self, path: str) -> bytes:
        content = self.files[path]
        if isinstance(content, bytes):
            return content
        with content.open("rb") as file:
            return file.read(_LARGEST_READ)

    def text(self, path: str) -> str:
        data = self.read(path)
        return data.decode(encoding_of(data), "replace")

    def tree(self, path: str) -> ast.Module:
        """Empty where the file does not parse, which is for grading to report."""
        content = self.files[path]
        if content not in self._trees:
            self._trees[content] = parsed(self.read(path))
        return self._trees[content]

    def add(self, path: str, content: Path | bytes, called: str) -> None:
        """Raises InputError where another file has that place. An empty one gives way."""
        held = self.read(path) if path in self.files else b""
        new = content if isinstance(content, bytes) else content.read_bytes() if held.strip() else b""
        if not held.strip():
            self.files[path] = content
        elif new.strip() and new != held:
            other = self.origins.get(path, path)
            raise InputError(
                f"It has two versions of {path}: {other} and {called}.", "Remove the one that does not count."
            )

    def move(self, path: str, place: str) -> None:
        if path != place:
            origin = self.origins.pop(path, path)
            self.add(place, self.files.pop(path), origin)
            self.origins.setdefault(place, origin)

    def write(self, target: Path) -> None:
        target.mkdir()
        for path in self._folders:
            (target / path).mkdir()
        for path, content in self.files.items():
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, bytes):
                (target / path).write_bytes(content)
            else:
                shutil.copy(content, target / path)
        for path in self._links:  # Last, so that nothing is written through one. All lead to places inside.
            link = self.root / path
            if not os.path.lexists(target / path):
                (target / path).symlink_to(os.path.relpath(os.path.realpath(link), link.parent))


def parse(code: str | bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(code)


def parsed(code: str | bytes) -> ast.Module:
    try:
        return parse(code if len(code) <= _LARGEST_CODE else "")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return parse("")


def encoding_of(data: bytes) -> str:
    try:
        encoding = tokenize.detect_encoding(io.BytesIO(data).readline)[0]
        b"a".decode(encoding, "replace")
    except (SyntaxError, LookupError, UnicodeError):
        return "utf-8"
    return encoding
