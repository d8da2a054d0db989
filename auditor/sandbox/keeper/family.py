"""The confined processes, which are all descendants of their keeper: how many may be, and whom they may signal."""

from __future__ import annotations

import errno
import os

from .kernel import read
from .listener import GO_ON, Request, as_int

SIGNALS = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")


def members() -> list[int]:
    from ..process_tree import descendants

    return descendants(os.getpid())


def is_member(pid: int) -> bool:
    """Raises OSError where there is no such process or thread."""
    while pid > 1:
        pid = int(read(f"/proc/{pid}/stat").rpartition(b")")[2].split()[1])
        if pid == os.getpid():
            return True
    return False


def open_files() -> dict[str, str]:
    """Where each member's descriptors lead, by their paths in /proc."""
    found = {}
    for pid in members():
        for fd in _listing(f"/proc/{pid}/fd"):
            try:
                found[f"/proc/{pid}/fd/{fd}"] = os.readlink(f"/proc/{pid}/fd/{fd}")
            except OSError:
                continue
    return found


def signal(request: Request) -> int:
    """For a Landlock that cannot scope signals. The target is in a register, so it cannot change."""
    target = as_int(request.arguments[0])
    try:
        if target > 0 and not is_member(target):
            raise OSError(errno.EPERM, "")
    except FileNotFoundError:
        raise OSError(errno.ESRCH, "") from None
    # The command has a session of its own, so a group is wholly inside or outside.
    if target < 0 and (target == -1 or -target not in map(_group_of, members())):
        raise OSError(errno.ESRCH, "")
    return GO_ON


class Census:
    """RLIMIT_NPROC exempts root. Asking the keeper before each fork would have a shell's own SIGCHLD break it off."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._count, self._last_pid = 1, _last_pid()

    def is_exceeded(self) -> bool:
        """It counts only where enough have been started, on the whole machine."""
        if not 0 <= (newest := _last_pid()) - self._last_pid <= self._most - self._count:
            self._count, self._last_pid = sum(len(_listing(f"/proc/{pid}/task")) for pid in members()), newest
        return self._count > self._most


def tasks_on_the_machine() -> int:
    return int(read("/proc/loadavg").split()[3].partition(b"/")[2])


def _last_pid() -> int:
    return int(read("/proc/loadavg").split()[4])


def _group_of(pid: int) -> int:
    try:
        return os.getpgid(pid)
    except OSError:
        return 0


def _listing(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
