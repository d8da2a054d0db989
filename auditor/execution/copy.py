"""A private copy of the project, and a private temporary folder beside it."""

from __future__ import annotations

import contextlib
import itertools
import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from auditor.execution.folder import Contents, Entry, File, Folder, Link, Subfolder
from auditor.execution.repository import private_repository
from auditor.project import Project

_SECOND = 1_000_000_000
_OUR_TIMES = range(1_000_000_000 * _SECOND, 1_100_000_000 * _SECOND)


class Files(NamedTuple):
    """All that a run finds on the disk."""

    tree: Contents
    temp: Contents


class Copy:
    def __init__(self, project: Project, holder: Path, temp: Path) -> None:
        """`holder` is put back too, so that what a test writes to `..` is cleared away."""
        around, self._origin = project.surroundings, project.root
        above = project.root.parents[: around.levels]
        self.root = holder.joinpath(*(folder.name or "project" for folder in (*reversed(above), project.root)))
        self._trusts_modes = project.honours_pragmas  # An upload has often lost them.
        # Python trusts a .pyc while the source's size and whole second of change are the same.
        self._unused_times = itertools.count(_OUR_TIMES.start, 2 * _SECOND)
        texts = {source.path: source.text.encode(source.encoding) for source in project.sources} | {**project.overlay}
        added = ("/".join(path.split("/")[:depth]) for path in project.overlay for depth in range(path.count("/") + 2))
        way = ("/".join([".."] * count) for count in range(around.levels, -1, -1))
        still_there = (path for path in around.files if os.path.lexists(project.root / path))
        paths = (*way, *still_there, *project.files, *added)
        self._copied = {os.path.normpath(project.root / path) for path in paths}
        entries = {
            self._place(path): self._source(path, texts[path], is_ours=path in project.overlay)
            if path in texts
            else self._as_in_the_tree(path)
            for path in paths
        }
        for repository in around.repositories:
            work_tree = os.path.normpath(project.root / repository.work_tree)
            for path, entry in private_repository(repository, work_tree, self._is_faithful).items():
                entries[self._place(f"{repository.work_tree}/{path}")] = entry
        self.as_made = Files(entries, {})
        self._sources = {path: entries[path] for path in map(self._place, texts)}
        holder.mkdir()
        self._tree, self._temp = Folder(holder, entries, keeps_bytecode=True), Folder(temp, self.as_made.temp)

    def write(self, files: Mapping[str, bytes]) -> None:
        """Change or add files until the next `restore`."""
        self._tree.put({self._place(path): self._file(path, data) for path, data in files.items()})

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
        return os.path.normpath(os.path.join(self.root, *filter(None, path.split("/"))))

    def _file(self, path: str, data: bytes) -> File:
        mode = 0o755 if data.startswith(b"#!") else None
        if self._trusts_modes:
            with contextlib.suppress(OSError):
                mode = stat.S_IMODE((self._origin / path).stat().st_mode) & 0o777 | 0o600
        return File(data, mode, next(self._unused_times))

    def _source(self, path: str, data: bytes, *, is_ours: bool) -> File:
        """With its own time, by which git knows it to be unchanged."""
        file = self._file(path, data)
        with contextlib.suppress(OSError):
            if not is_ours and (changed := (self._origin / path).stat().st_mtime_ns) not in _OUR_TIMES:
                return file._replace(changed=changed)
        return file

    def _as_in_the_tree(self, path: str) -> Entry:
        origin = Path(os.path.normpath(self._origin / path))
        if not origin.is_symlink():
            return File(origin) if origin.is_file() else Subfolder()
        # A link into the project leads into the copy, or a test could change the audited tree through it.
        real = Path(os.path.realpath(origin))
        is_copied = real.is_relative_to(self._origin) or str(real) in self._copied
        return Link(os.path.relpath(real, origin.parent) if is_copied else str(real), origin.is_dir())

    def _is_faithful(self, original: str) -> bool:
        """A link may have been redirected, and has another time in any case."""
        return original in self._copied and not os.path.islink(original)
