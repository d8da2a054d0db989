"""A guard in the interpreter, for where the kernel cannot stop or cannot name what a run must not do.

It stops accidents, not intent: C code and programs other than Python pass it by.
"""

from __future__ import annotations

import errno
import json
import sys
from typing import Any

from ..protocol import EventLog
from ..protocol.events import Refused
from ..protocol.fencing import Fence
from .hearing import FILE_CHANGES, WRITING, listen
from .paths import is_within, resolved
from .unpatched import BUILTINS, os

__builtins__ = BUILTINS

# Where an event has them, the places of the folders from which its paths start.
_FOLDERS: dict[str, tuple[int, ...]] = {"os.rename": (2, 3), "os.link": (2, 3), "os.chown": (3,), "os.utime": (3,)}
_FOLDERS |= dict.fromkeys(("os.mkdir", "os.chmod", "os.symlink"), (2,))
_FOLDERS |= dict.fromkeys(("os.remove", "os.rmdir", "shutil.rmtree"), (1,))
_FOLLOWING = ("open", "os.chmod", "os.chown", "os.truncate", "os.utime", "sqlite3.connect")
_MAKING = ("os.mkdir", "os.symlink")
_DEVICES = ("/dev/", "/proc/", "\\\\.\\")
START_IN_CHILD = """\
import importlib.util, sys
if sys.version_info >= (3, 10):
    spec = importlib.util.spec_from_file_location("_audit_boot", {boot!a})
    boot = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(boot)
    boot.load("process.fence").put_up({order!a})
"""


def put_up(order_file: str) -> Fence:
    with open(order_file, "rb") as stream:
        order: Fence = json.load(stream)
    watch = _Watch(order)
    if order["writable"]:
        listen(["open", *FILE_CHANGES], watch.hear_change)
    if order["sockets"] is not None:
        listen(["socket.__new__"], watch.hear_socket)
    return order


class _Watch:
    def __init__(self, order: Fence) -> None:
        self._order = order
        self._writable = [os.path.normcase(path).rstrip(os.sep) for path in order["writable"]]
        self._log = EventLog(order["events"])

    def hear_socket(self, _event: str, arguments: tuple[Any, ...], _frame: object) -> None:
        """The kernel refuses it. Here it is only put on record."""
        socket = sys.modules["_socket"]
        kind = [int(arguments[1]), int(arguments[2]) & 0xF]
        if -1 not in arguments[1:3] and kind not in (self._order["sockets"] or ()):
            names = {socket.AF_INET: "a network socket", socket.AF_INET6: "an IPv6 socket"}
            self._log.emit(
                Refused(names.get(kind[0], "a socket") + " for datagrams" * (kind[1] == socket.SOCK_DGRAM), "")
            )

    def hear_change(self, event: str, arguments: tuple[Any, ...], _frame: object) -> None:
        if event == "open" and not arguments[2] & (WRITING | os.O_TRUNC):
            return
        if event == "sqlite3.connect":
            name = os.fsdecode(arguments[0])
            if not name or ":memory:" in name or "mode=ro" in name or "mode=memory" in name:
                return
            arguments = (name.removeprefix("file:").partition("?")[0],)
        folders = _FOLDERS.get(event, ())
        for count, place in enumerate((0, 1) if len(folders) == 2 else FILE_CHANGES.get(event, (0,))):
            folder = arguments[folders[count]] if folders and folders[count] < len(arguments) else None
            path = _real(arguments[place], folder, follows=event in _FOLLOWING)
            if path and self._is_closed(event, path, is_new=event in _MAKING, may_be_new=place > 0):
                if "__pycache__" not in path:
                    self._log.emit(Refused(path, os.path.dirname(path)))
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)

    def _is_closed(self, event: str, path: str, *, is_new: bool, may_be_new: bool) -> bool:
        """What would fail anyway is left to fail in its own way."""
        if any(is_within(os.path.normcase(path), top) for top in self._writable):
            return False
        if (path.startswith(_DEVICES) and not path.startswith("/dev/shm/")) or not os.path.isdir(os.path.dirname(path)):
            return False
        if event == "os.rmdir":
            return os.path.isdir(path) and not os.listdir(path)
        return may_be_new or event in ("open", "sqlite3.connect") or os.path.lexists(path) != is_new


def _real(target: object, folder: int | None, *, follows: bool) -> str:
    if isinstance(target, int):
        return _of_descriptor(target) if follows else ""
    if not resolved(target) or os.fsdecode(target).startswith(("/dev/fd/", "/dev/std", "/proc/")):  # type: ignore[arg-type]
        return ""
    path = os.fsdecode(target)  # type: ignore[arg-type]
    if folder not in (None, -1) and not os.path.isabs(path):
        if not (start := _of_descriptor(folder or 0)):
            return ""
        path = os.path.join(start, path)
    above, name = os.path.split(path.rstrip(os.sep) or os.sep)
    return os.path.realpath(path) if follows else os.path.normpath(os.path.join(os.path.realpath(above), name))


def _of_descriptor(fd: int) -> str:
    path = os.path.realpath(f"/proc/self/fd/{fd}")
    return path if os.path.exists(path) else ""
