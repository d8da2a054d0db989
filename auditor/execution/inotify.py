"""Asking Linux whether anything in some folders has changed, which is far cheaper than looking."""

from __future__ import annotations

import contextlib
import ctypes
import os
import sys

# inotify's modify, attrib, close-write, moved-from, moved-to, create and delete
_ANY_CHANGE = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200
_DONT_FOLLOW = 0x02000000


class ChangeAlarm:
    """Where the system cannot tell, or refuses a further folder, it always rings."""

    def __init__(self) -> None:
        self._fd = -1
        if sys.platform == "linux":
            self._libc = ctypes.CDLL(None)
            self._fd = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)

    def watch(self, folder: str) -> None:
        if (
            self._fd >= 0
            and self._libc.inotify_add_watch(self._fd, os.fsencode(folder), _ANY_CHANGE | _DONT_FOLLOW) < 0
        ):
            self.close()

    def has_rung(self) -> bool:
        """Since the last call."""
        rang = self._fd < 0
        with contextlib.suppress(BlockingIOError):
            while self._fd >= 0 and os.read(self._fd, 1 << 16):
                rang = True
        return rang

    def close(self) -> None:
        if self._fd >= 0:
            os.close(self._fd)
            self._fd = -1
