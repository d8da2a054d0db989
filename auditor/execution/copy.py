"""A private copy of the project, and a private temporary folder beside it."""

from __future__ import annotations

import itertools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from auditor.execution.folder import Contents, Entry, File, Folder, Link, Subfolder
from auditor.project import Project

_SECOND = 1_000_000_000


class Files(NamedTuple):
    """All that a run finds on the disk."""

    tree: Contents
    temp: Contents


class Copy:
    def __init__(self, project: Project, holder: Path, temp: Path) -> None:
        """`holder` is put back too, so that what a test writes to `..` is cleared away."""
        self.root = holder / (project.root.name or "project")
        self._origin = project.root
        # Python trusts a .pyc while the source's size and whole second of change are the same.
        self._unused_times = itertools.count(1_000_000_000 * _SECOND, 2 * _SECOND)
        texts = {source.path: source.text.encode(source.encoding) for source in project.sources} | {**project.overlay}
        added = ("/".join(path.split("/")[:depth]) for path in project.overlay for depth in range(path.count("/") + 2))
        entries = {
            self._place(path): self._file(texts[path]) if path in texts else self._as_in_the_tree(path)
            for path in ("", *project.files, *added)
        }
        self.as_made = Files(entries, {})
        self._sources = {path: entries[path] for path in map(self._place, texts)}
        holder.mkdir()
        self._tree, self._temp = Folder(holder, entries, keeps_bytecode=True), Folder(temp, self.as_made.temp)

    def write(self, files: Mapping[str, bytes]) -> None:
        """Change or add files until the next `restore`."""
        self._tree.put({self._place(path): self._file(data) for path, data in files.items()})

    def restore(self, files: Files) -> None:
        self._tree.restore(files.tree)
        self._temp.restore(files.temp)

    def save(self) -> Files | None:
        """What the tests have left. None where it cannot be put back, or a mutant could not be written over it."""
        tree, temp = self._tree.save(), self._temp.save()
        if tree is None or temp is None or any(tree.get(path) is not entry for path, entry in self._sources.items()):
            return None
        return Files(tree, temp)

    def close(self) -> None:
        self._tree.close()
        self._temp.close()

    def _place(self, path: str) -> str:
        return os.path.join(self.root, *filter(None, path.split("/")))

    def _file(self, data: bytes) -> File:
        return File(data, 0o755 if data.startswith(b"#!") else None, next(self._unused_times))

    def _as_in_the_tree(self, path: str) -> Entry:
        origin = self._origin / path
        if not origin.is_symlink():
            return File(origin) if origin.is_file() else Subfolder()
        # A link into the project leads into the copy, or a test could change the audited tree through it.
        real = Path(os.path.realpath(origin))
        target = os.path.relpath(real, origin.parent) if real.is_relative_to(self._origin) else str(real)
        return Link(target, origin.is_dir())
