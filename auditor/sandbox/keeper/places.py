"""Where a path in a call really leads, and whether the run may change what is there."""

from __future__ import annotations

import errno
import os

from .kernel import AT_FDCWD
from .listener import Request, as_int


class Refusal(OSError):
    def __init__(self, path: str, code: int = errno.EACCES) -> None:
        super().__init__(code, "")
        self.path = path


class Place:
    """A file that is held open, so that nothing can be swapped in between our check and our use of `handle`."""

    def __init__(self, request: Request, path: str, *, follows: bool = True) -> None:
        self.fd = request.hold(os.open(path, os.O_PATH | (0 if follows else os.O_NOFOLLOW)))
        self.handle = f"/proc/self/fd/{self.fd}"
        self.path = os.readlink(self.handle)

    def is_within(self, tops: tuple[str, ...]) -> bool:
        """Each of `tops` ends with a slash."""
        return f"{self.path}/".startswith(tops)


class Entry:
    """A name in a folder, which need not exist."""

    def __init__(self, request: Request, path: str) -> None:
        folder = os.path.dirname(path.rstrip("/")) or "/"
        self.folder = Place(request, folder)
        self.name = path[len(folder) :].lstrip("/")
        self.handle = f"{self.folder.handle}/{self.name}"
        self.path = os.path.join(self.folder.path, self.name.rstrip("/"))


def path_of(request: Request, folder: int, address: int) -> str:
    """The path as the keeper must spell it. Without a name, it is the descriptor's own."""
    path = request.text(address) if address else ""
    if path.startswith("/proc/self/"):
        return f"/proc/{request.process}{path.removeprefix('/proc/self')}"
    if path.startswith("/proc/thread-self/"):
        return f"/proc/{request.process}/task/{request.thread}{path.removeprefix('/proc/thread-self')}"
    if path.startswith("/dev/fd/"):
        return f"/proc/{request.thread}{path.removeprefix('/dev')}"
    return from_folder(request, folder, path)


def from_folder(request: Request, folder: int, path: str) -> str:
    if path.startswith("/"):
        return path
    if as_int(folder) != AT_FDCWD:
        return f"/proc/{request.thread}/fd/{as_int(folder)}{path and '/'}{path}"
    if not path:
        raise OSError(errno.ENOENT, "")
    return f"/proc/{request.thread}/cwd/{path}"
