"""A folder that can be put back after each run, as it was made or as some tests had left it."""

from __future__ import annotations

import contextlib
import glob
import os
import shutil
import stat
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from auditor.core import remove
from auditor.execution.inotify import ChangeAlarm

_MOST_SAVED_BYTES = 64 * 1024**2


class File(NamedTuple):
    content: bytes | Path  # or the file to copy, with its mode and its time
    mode: int | None = None
    changed: int = 0  # nanoseconds


class Link(NamedTuple):
    target: str
    is_to_a_folder: bool = False


@dataclass(frozen=True)
class Subfolder:
    mode: int | None = None
    changed: int | None = field(default=None, compare=False)  # Another time is no reason to make it anew.


Entry = File | Link | Subfolder
Contents = Mapping[str, Entry]  # by absolute path, parents first


class Folder:
    def __init__(self, top: Path, contents: Contents, *, keeps_bytecode: bool = False) -> None:
        self._top = str(top)
        self._keeps_bytecode = keeps_bytecode
        self._contents: Contents = {}
        self._made: dict[str, tuple[Entry, object]] = {}  # each with its signature
        self._overwritten: list[str] = []
        self._is_disturbed = False
        self._alarm = ChangeAlarm()
        self._alarm.watch(self._top)
        self.restore(contents)

    def put(self, files: Mapping[str, File]) -> None:
        """Change or add files until the next `restore`."""
        self._is_disturbed |= self._alarm.has_rung() or not all(path in self._contents for path in files)
        self._overwritten += files
        for path, file in files.items():
            if path not in self._contents:
                os.makedirs(os.path.dirname(path), exist_ok=True)
            self._make(path, file)
        self._alarm.has_rung()

    def restore(self, contents: Contents) -> None:
        wrong = self._overwritten
        if is_changed := self._alarm.has_rung() or self._is_disturbed or contents is not self._contents:
            if not os.path.lexists(self._top):  # `os.removedirs` goes on upwards.
                os.mkdir(self._top)
                self._alarm.watch(self._top)
            intact = set()
            for path, status in self._walk(lambda path: path in intact):
                if self._made.get(path) == (contents.get(path), _signature(status)):
                    intact.add(path)
                else:
                    self._remove(path)
            wrong = [path for path in contents if path not in intact]
        for path in wrong:
            self._make(path, contents[path])
        for path, entry in contents.items() if is_changed else ():
            if isinstance(entry, Subfolder) and entry.changed is not None:
                os.utime(path, ns=(entry.changed, entry.changed))
        self._contents, self._overwritten, self._is_disturbed = contents, [], False
        self._alarm.has_rung()

    def save(self) -> Contents | None:
        """What it holds now; None where that could not be made again."""
        if not self._alarm.has_rung():
            return self._contents
        self._is_disturbed = True
        contents: dict[str, Entry] = {}
        room = _MOST_SAVED_BYTES
        try:
            for path, status in self._walk(lambda _: True):
                if path not in self._made or self._made[path][1] != _signature(status):
                    room -= status.st_size
                    if room < 0 or (entry := _as_it_is(path, status)) is None:
                        return None
                    self._note(path, entry)
                entry = self._made[path][0]
                contents[path] = replace(entry, changed=status.st_mtime_ns) if isinstance(entry, Subfolder) else entry
        except OSError:
            return None
        self._contents = contents
        return contents

    def close(self) -> None:
        self._alarm.close()

    def _walk(self, enters: Callable[[str], bool]) -> Iterator[tuple[str, os.stat_result]]:
        """Follows no link, since the audited code may have planted one."""
        folders = [self._top]
        for folder in folders:
            with os.scandir(folder) as listing:
                entries = list(listing)
            for entry in entries:
                status = entry.stat(follow_symlinks=False)
                is_folder = stat.S_ISDIR(status.st_mode)
                if not (is_folder and self._keeps_bytecode and entry.name == "__pycache__"):
                    yield entry.path, status
                    folders += [entry.path] if is_folder and enters(entry.path) else []

    def _remove(self, path: str) -> None:
        remove(path)
        folder, name = os.path.split(path)
        # Python would trust them for another file of that name, size and second.
        if name.endswith(".py") and not os.path.islink(bytecode := os.path.join(folder, "__pycache__")):
            for compiled in glob.glob(f"{glob.escape(name[:-2])}*.pyc", root_dir=bytecode):
                remove(os.path.join(bytecode, compiled))

    def _make(self, path: str, entry: Entry) -> None:
        if isinstance(entry, Link):
            os.symlink(entry.target, path, entry.is_to_a_folder)
        elif isinstance(entry, Subfolder):
            os.mkdir(path)
        elif isinstance(entry.content, Path):
            shutil.copy2(entry.content, path)
        else:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(path)
            with open(path, "xb") as file:
                file.write(entry.content)
            os.utime(path, ns=(entry.changed, entry.changed))
        if not isinstance(entry, Link) and entry.mode is not None:
            os.chmod(path, entry.mode)
        self._note(path, entry)

    def _note(self, path: str, entry: Entry) -> None:
        self._made[path] = entry, _signature(os.lstat(path))
        if isinstance(entry, Subfolder):
            self._alarm.watch(path)


def _as_it_is(path: str, status: os.stat_result) -> Entry | None:
    mode = stat.S_IMODE(status.st_mode)
    if stat.S_ISLNK(status.st_mode):
        return Link(os.readlink(path))
    if stat.S_ISDIR(status.st_mode):
        return Subfolder(mode) if mode & stat.S_IRWXU == stat.S_IRWXU else None
    if not stat.S_ISREG(status.st_mode) or status.st_nlink > 1:
        return None
    with open(path, "rb", opener=lambda path, flags: os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK)) as file:
        return File(file.read(status.st_size), mode, status.st_mtime_ns)


def _signature(status: os.stat_result) -> object:
    if stat.S_ISDIR(status.st_mode):
        return status.st_mode, status.st_ino
    return status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns
