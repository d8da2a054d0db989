"""Noticing when code may have run out of the tracer's sight."""

from __future__ import annotations

import sys
import threading
from types import FrameType

from ..process.hearing import WORKER, after_import, listen, package_of

# Python suspends tracing inside the callbacks that these install, and some can never be removed.
_LASTING_CALLBACKS = ("sys.addaudithook", "sys.monitoring.register_callback")


class GapWatch:
    """Make it once the tracer is in place."""

    def __init__(self) -> None:
        self._tracer, self._tracer_of_threads = sys.gettrace(), threading.gettrace()
        self._has_a_gap = self._is_lasting = self._is_displaced = False
        self.was_untraced = False  # whether the gap that was taken last was for want of the tracer
        listen(["sys.settrace"], self._hear_tracer)
        listen(["sys.setprofile"], self._hear_profiler)
        listen(["threading.settrace"], self._note)
        listen(["_thread.start_new_thread"], self._hear_thread)
        listen(_LASTING_CALLBACKS, self._hear_lasting_callback)
        # The tracer keeps one stack of calls, and a switch changes stacks under it.
        after_import("greenlet._greenlet", lambda module: module.settrace(self._note))

    def take(self) -> bool:
        """Whether there was one since the last call. A stack overflow, too, removes the tracer."""
        self.was_untraced, self._is_displaced = self._is_displaced or sys.gettrace() != self._tracer, False
        if self.was_untraced or threading.gettrace() != self._tracer_of_threads:
            self._note()
            threading.settrace(self._tracer_of_threads)
            sys.settrace(self._tracer)
        had_a_gap, self._has_a_gap = self._has_a_gap, False
        return had_a_gap or self._is_lasting or sys.getprofile() is not None

    def _note(self, *_details: object) -> None:
        self._has_a_gap = True

    def _hear_tracer(self, _event: str, _arguments: object, frame: FrameType | None) -> None:
        """A test may put our tracer back after its own."""
        is_new_thread = threading.get_ident() != threading.main_thread().ident
        if not (is_new_thread and package_of(frame) in ("threading", "coverage")):
            self._is_displaced |= sys.gettrace() != self._tracer

    def _hear_profiler(self, _event: str, _arguments: object, frame: FrameType | None) -> None:
        self._has_a_gap |= package_of(frame) != WORKER

    def _hear_thread(self, _event: str, _arguments: object, frame: FrameType | None) -> None:
        """Only `threading` hands our tracer to a new thread."""
        self._has_a_gap |= package_of(frame) != "threading"

    def _hear_lasting_callback(self, _event: str, _arguments: object, frame: FrameType | None) -> None:
        self._is_lasting |= package_of(frame) != WORKER
