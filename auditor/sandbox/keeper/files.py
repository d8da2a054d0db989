"""The calls that open, make, move and delete files.

Landlock stops these too. Here they are named, and what it must deny wholesale is allowed one by one: the run's own
shared memory, terminals and part of /proc, and on its first version a move between two folders.
"""

from __future__ import annotations

import errno
import os
import stat

from . import family
from .kernel import AT_FDCWD, NUMBERS, call, read
from .listener import GO_ON, Request
from .places import Entry, Place, Refusal, path_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .plan import Plan

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_SHARED_MEMORY = "/dev/shm"
_AT_REMOVEDIR, _AT_SYMLINK_FOLLOW = 0x200, 0x400

# For each call, the method below that judges it, and its arguments for that.
CALLS: dict[str, Callable[[list[int]], tuple[object, ...]]] = {
    "open": lambda a: ("open", AT_FDCWD, *a[:3]),
    "creat": lambda a: ("open", AT_FDCWD, a[0], os.O_WRONLY | os.O_CREAT | os.O_TRUNC, a[1]),
    "openat": lambda a: ("open", *a[:4]),
    "unlink": lambda a: ("delete", AT_FDCWD, a[0], 0),
    "rmdir": lambda a: ("delete", AT_FDCWD, a[0], _AT_REMOVEDIR),
    "unlinkat": lambda a: ("delete", *a[:3]),
    **dict.fromkeys(("mkdir", "mknod"), lambda a: ("make", AT_FDCWD, a[0])),
    **dict.fromkeys(("mkdirat", "mknodat"), lambda a: ("make", *a[:2])),
    "symlink": lambda a: ("make", AT_FDCWD, a[1]),
    "symlinkat": lambda a: ("make", *a[1:3]),
    "link": lambda a: ("link", AT_FDCWD, a[0], AT_FDCWD, a[1], 0),
    "linkat": lambda a: ("link", *a[:5]),
    "rename": lambda a: ("move", AT_FDCWD, a[0], AT_FDCWD, a[1], 0),
    "renameat": lambda a: ("move", *a[:4], 0),
    "renameat2": lambda a: ("move", *a[:5]),
}


class Files:
    def __init__(self, plan: Plan, writable: tuple[str, ...]) -> None:
        self._plan = plan
        self._writable = writable
        self._no_data = ("/proc/", "/memfd:", *plan["devices"])

    def judge(self, request: Request) -> int:
        method, *arguments = CALLS[request.name](request.arguments)
        return getattr(self, str(method))(request, *arguments)  # type: ignore[no-any-return]

    def open(self, request: Request, folder: int, address: int, flags: int, mode: int) -> int:
        if (path := _path_or_none(request, folder, address)) is None:
            return GO_ON
        if flags & os.O_RDWR and (private := self._in_shared_memory(path)):
            opened = os.open(private, flags & 0xFFFFFF | os.O_NOFOLLOW | os.O_NONBLOCK, mode & 0o777)
            return request.give(request.hold(opened), flags)
        if self._plan["is_strict"] and (own := _own_terminal(request, path) or _own_in_proc(request, path, flags)):
            return request.give(own, flags)
        if not flags & WRITING:
            return GO_ON
        try:
            place = Place(request, path)
        except OSError:
            return self.enter(request, path, is_there=False) if flags & os.O_CREAT else GO_ON
        if place.is_within(self._writable) or flags & os.O_CREAT and flags & os.O_EXCL:  # noqa: RUF021
            return GO_ON
        kind = os.fstat(place.fd).st_mode
        cannot_be_opened = stat.S_ISSOCK(kind) or (stat.S_ISDIR(kind) and flags & os.O_TMPFILE != os.O_TMPFILE)
        if cannot_be_opened or not place.path.startswith("/") or place.path.startswith(self._no_data):
            return GO_ON
        if os.access(place.handle, os.W_OK):
            raise Refusal(f"{place.path}/" if stat.S_ISDIR(kind) else place.path)
        return GO_ON

    def make(self, request: Request, folder: int, address: int) -> int:
        return self.enter(request, _path_or_none(request, folder, address), is_there=False)

    def delete(self, request: Request, folder: int, address: int, flags: int) -> int:
        path = _path_or_none(request, folder, address)
        if path and not flags and (private := self._in_shared_memory(path)):
            os.unlink(private)
            return 0
        try:
            return self.enter(request, path, is_there=True)
        except Refusal as refusal:
            # `os.removedirs` goes on upwards until it fails.
            if flags & _AT_REMOVEDIR and (f"{refusal.path}/" in self._writable or os.listdir(refusal.path)):
                raise OSError(errno.ENOTEMPTY, "") from None
            raise

    def link(self, request: Request, folder: int, address: int, new_folder: int, new_address: int, flags: int) -> int:
        old, new = _path_or_none(request, folder, address), _path_or_none(request, new_folder, new_address)
        if old is None or new is None:
            return GO_ON
        private = self._in_shared_memory(new)
        follows = bool(flags & _AT_SYMLINK_FOLLOW) or not request.text(address)
        source = Place(request, self._in_shared_memory(old) or old, follows=follows)
        self.enter(request, private or new, is_there=False)
        if not source.is_within(self._writable):
            raise Refusal(source.path, errno.EXDEV)  # A second name would be a way to change it.
        target = Entry(request, private or new)
        if not (private or self._must_move(target)):
            return GO_ON
        name = os.fsencode(target.name)
        return call("linkat", AT_FDCWD, source.handle.encode(), target.folder.fd, name, _AT_SYMLINK_FOLLOW)

    def move(self, request: Request, folder: int, address: int, new_folder: int, new_address: int, flags: int) -> int:
        old, new = _path_or_none(request, folder, address), _path_or_none(request, new_folder, new_address)
        if old is None or new is None or not os.path.lexists(old):
            return GO_ON
        self.enter(request, old, is_there=True)
        self.enter(request, new, is_there=os.path.lexists(new))
        source, target = Entry(request, old), Entry(request, new)
        if not self._must_move(source, target):
            return GO_ON
        ends = source.folder.fd, os.fsencode(source.name), target.folder.fd, os.fsencode(target.name)
        return call("syscall", NUMBERS["renameat2"], *ends, flags)

    def _must_move(self, *entries: Entry) -> bool:
        return not self._plan["moves_files"] and all(entry.folder.is_within(self._writable) for entry in entries)

    def enter(self, request: Request, path: str | None, *, is_there: bool) -> int:
        """What would fail anyway goes on, to fail in its own way."""
        try:
            entry = Entry(request, path) if path else None
        except OSError:
            return GO_ON
        is_outside = entry and not entry.folder.is_within(self._writable)
        if (
            entry
            and is_outside
            and os.path.lexists(entry.handle) == is_there
            and os.access(entry.folder.handle, os.W_OK)
        ):
            raise Refusal(entry.path)
        return GO_ON

    def _in_shared_memory(self, path: str) -> str | None:
        """Semaphores and shared memory are files in /dev/shm, where those of other programs are too."""
        folder, _, name = path.rpartition("/")
        if folder != _SHARED_MEMORY or not self._plan["temp"] or path.startswith(self._writable):
            return None
        return None if os.path.lexists(path) else f"{self._plan['temp']}/.shm-{name}"


def _path_or_none(request: Request, folder: int, address: int) -> str | None:
    try:
        return path_of(request, folder, address)
    except OSError:
        return None


def _own_terminal(request: Request, path: str) -> int | None:
    number = path.removeprefix("/dev/pts/")
    if not (number.isdecimal() and _holds_terminal(number)):
        return None
    opened = request.hold(os.open(path, os.O_RDWR | os.O_NOCTTY))
    return opened if _holds_terminal(number) else None  # Until it was open, its number could pass to another.


def _holds_terminal(number: str) -> bool:
    masters = (fd for fd, target in family.open_files().items() if target.endswith("/ptmx"))
    return any(f"\ntty-index:\t{number}\n".encode() in read(fd.replace("/fd/", "/fdinfo/")) for fd in masters)


def _own_in_proc(request: Request, path: str, flags: int) -> int | None:
    if (
        not path.startswith("/proc/")
        or path.startswith(f"/proc/{request.thread}/cwd/")
        or flags & (WRITING | os.O_PATH)
    ):
        return None
    try:
        place = Place(request, path)
        _, top, pid, *rest = place.path.split("/")
        if top != "proc" or "net" in rest:
            return None
        is_own = family.is_member(int(pid))
    except (OSError, ValueError):
        return None
    if not is_own:  # Programs that list processes expect some to be gone, and not to be closed.
        raise OSError(errno.ENOENT, "")
    return request.hold(os.open(place.handle, os.O_RDONLY | flags & os.O_DIRECTORY))
