"""The events file, from which the controller reads what happened in a run."""

from __future__ import annotations

import contextlib
import json
import os
import traceback
from collections.abc import Callable
from typing import NoReturn

# Held here because tests patch `os` and `json`.
_write, _exit, _getpid = os.write, os._exit, os.getpid
_encode = json.JSONEncoder().encode
_ENDINGS = ("failed", "endless", "stopped", "ended")


class Events:
    def __init__(self, path: str) -> None:
        self._fd = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0))
        self.entered: Callable[[], object] | None = None
        self.claim()

    def claim(self) -> None:
        """From now on only this process reports; one that a test forks stays silent."""
        self._owner = _getpid()

    def started(self, position: int) -> None:
        self._send(b"%d\n" % position)

    def emit(self, kind: str, **fields: object) -> None:
        if self.entered and kind in _ENDINGS:
            with contextlib.suppress(Exception):  # A failing test may have left anything patched.
                fields["entered"] = self.entered()
        self._send(_encode({"kind": kind, **fields}).encode() + b"\n")

    def leave(self, kind: str, **fields: object) -> NoReturn:
        """End the run at once: the verdict is known, and nothing may swallow it."""
        self.emit(kind, **fields)
        _exit(1)

    def fault(self) -> NoReturn:
        """End the run because of the exception being handled, which is ours."""
        self.leave("fault", message=traceback.format_exc())

    def _send(self, data: bytes) -> None:
        while data and _getpid() == self._owner:
            data = data[_write(self._fd, data) :]
