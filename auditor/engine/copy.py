"""A private copy of the project, which can be put back exactly as it was after each run."""

from __future__ import annotations

import contextlib
import itertools
import os
import shutil
import stat
from collections.abc import Mapping
from pathlib import Path

from auditor.engine.changes import ChangeAlarm
from auditor.project.model import Project

Signature = tuple[int, ...]


class Copy:
    def __init__(self, project: Project, holder: Path) -> None:
        """`holder` is watched too, so that what a test writes to `..` is cleared away."""
        self._holder = str(holder)
        self._origin = project.root
        self._name = project.root.name or "project"
        self.root = holder / self._name
        self._contents = {source.path: source.text.encode(source.encoding) for source in project.sources}
        self._contents.update(project.overlay)
        self._entries = dict.fromkeys(("", *project.files, *_with_folders(project.overlay)))
        self._signatures: dict[str, Signature] = {}
        # Python trusts a .pyc while the source's size and whole second of change are the same.
        self._unused_times = itertools.count(1_000_000_000, 2)
        self._times: dict[str, int] = {}
        self._written: list[str] = []
        self._is_disturbed = False
        self._alarm = ChangeAlarm()
        holder.mkdir()
        self._alarm.watch(self._holder)
        for path in self._entries:
            self._create(path)
        self._alarm.has_rung()

    def write(self, files: Mapping[str, bytes]) -> None:
        """Change or add files until the next `restore`."""
        self._is_disturbed |= self._alarm.has_rung() or not all(path in self._contents for path in files)
        self._written += files
        for path, data in files.items():
            target = self._place(path)
            if path not in self._entries:
                os.makedirs(os.path.dirname(target), exist_ok=True)
            self._write(target, data, next(self._unused_times))
        self._alarm.has_rung()

    def restore(self) -> None:
        if self._alarm.has_rung() or self._is_disturbed:
            self._rebuild()
        else:
            for path in self._written:
                self._create(path)
        self._written, self._is_disturbed = [], False
        self._alarm.has_rung()

    def close(self) -> None:
        self._alarm.close()

    def _rebuild(self) -> None:
        intact: set[str] = set()
        self._sweep(self._holder, intact)
        if len(intact) < len(self._signatures):
            for path in self._entries:
                if self._place(path) not in intact:
                    self._create(path)

    def _place(self, path: str) -> str:
        return os.path.join(self._holder, self._name, *filter(None, path.split("/")))

    def _sweep(self, folder: str, intact: set[str]) -> None:
        """Remove whatever is not as we made it. Follows no link, since the audited code may have planted one."""
        with os.scandir(folder) as listing:
            entries = list(listing)
        for entry in entries:
            status = entry.stat(follow_symlinks=False)
            is_folder = stat.S_ISDIR(status.st_mode)
            if self._signatures.get(entry.path) == _signature(status):
                intact.add(entry.path)
                if is_folder:
                    self._sweep(entry.path, intact)
            elif not (is_folder and entry.name == "__pycache__"):
                remove(entry.path)

    def _create(self, path: str) -> None:
        origin, target = self._origin / path, self._place(path)
        if path in self._contents:
            self._write(target, self._contents[path], self._times.setdefault(path, next(self._unused_times)))
        elif origin.is_symlink():
            os.symlink(self._link_target(origin), target, origin.is_dir())
        elif origin.is_file():
            shutil.copy2(origin, target)
        else:
            os.mkdir(target)
            self._alarm.watch(target)
        self._signatures[target] = _signature(os.lstat(target))

    def _write(self, target: str, data: bytes, changed: int) -> None:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(target)
        with open(target, "xb") as file:
            file.write(data)
        if data.startswith(b"#!"):
            os.chmod(target, 0o755)
        os.utime(target, (changed, changed))

    def _link_target(self, link: Path) -> Path:
        """A link into the project leads into the copy, or a test could change the audited tree through it."""
        real = Path(os.path.realpath(link))
        if not real.is_relative_to(self._origin):
            return real
        return Path(os.path.relpath(real, link.parent))


def remove(path: str | Path) -> None:
    """Delete a file or a folder, whatever permissions a test left on it."""
    if os.path.islink(path) or not os.path.isdir(path):
        with contextlib.suppress(FileNotFoundError):
            if os.name == "nt":
                os.chmod(path, stat.S_IWRITE)
            os.unlink(path)
        return
    pending, folders = [os.fspath(path)], []
    while pending:
        folders.append(folder := pending.pop())
        os.chmod(folder, stat.S_IRWXU)
        with os.scandir(folder) as listing:
            entries = list(listing)
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                # Moved up as we go, since a path can be nested past the longest that the system accepts.
                is_deep = len(entry.path) > 2000
                pending.append(_lifted(entry, os.fspath(path)) if is_deep else entry.path)
            else:
                remove(entry.path)
    for folder in reversed(folders):
        os.rmdir(folder)


def _lifted(entry: os.DirEntry[str], top: str) -> str:
    place = os.path.join(top, os.urandom(8).hex())
    os.chmod(entry.path, stat.S_IRWXU)
    os.rename(entry.path, place)
    return place


def _with_folders(files: Mapping[str, bytes]) -> list[str]:
    return ["/".join(path.split("/")[: depth + 1]) for path in files for depth in range(path.count("/") + 1)]


def _signature(status: os.stat_result) -> Signature:
    if stat.S_ISDIR(status.st_mode):
        return (status.st_mode,)
    return status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns
