"""Progress on standard error, as occasional plain lines that suit a log."""

from __future__ import annotations

import threading
import time
from typing import Self, TextIO

from auditor.cli.streams import emit
from auditor.core import Observer, Setup, one_line
from auditor.reporting import Screen, render_setup

SECONDS_BETWEEN_LINES = 10.0


class ProgressLines(Observer):
    def __init__(self, stream: TextIO) -> None:
        self.setup = Setup()
        self._stream = stream
        self._lock = threading.Lock()
        self._last_line = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def chosen(self, setup: Setup) -> None:
        self.setup = setup
        emit(self._stream, render_setup(setup, Screen.of(self._stream)))

    def stage(self, label: str) -> None:
        with self._lock:
            self._write(f"{one_line(label)}...")

    def advance(self, done: int, total: int) -> None:
        with self._lock:
            if time.monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
                self._write(f"  {done:,} of {total:,} ({100 * done // max(total, 1)}%)")

    def _write(self, line: str) -> None:
        self._last_line = time.monotonic()
        emit(self._stream, line + "\n")


class VerboseLines(ProgressLines):
    def detail(self, text: str) -> None:
        with self._lock:
            self._write(f"  {one_line(text)}")
