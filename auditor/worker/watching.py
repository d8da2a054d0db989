"""Noticing when a mutant makes a test leave something behind that it did not on the unchanged code."""

from __future__ import annotations

from collections.abc import Iterable

from .effects import Effects
from .events import Events
from .protocol import Setup
from .state import SharedState


class StateWatch:
    """Looks only between stretches of expected writers and of other tests, since a look costs more than a test."""

    def __init__(self, setup: Setup, events: Events, state: SharedState, expected_writers: Iterable[int]) -> None:
        self._events = events
        self._state = state
        self._effects = Effects(setup)
        self._expected_writers = set(expected_writers)
        self._in_expected: bool | None = None

    def before(self, index: int) -> None:
        is_expected = index in self._expected_writers
        if self._in_expected and not is_expected:
            self._has_changed()
        elif is_expected and self._in_expected is False:
            self.check()
        self._in_expected = is_expected

    def check(self) -> None:
        if self._in_expected is False and self._has_changed():
            self._events.emit("left-state")

    def _has_changed(self) -> bool:
        try:
            return self._effects.changed_files() | (self._state.change() != "none")
        except Exception:  # A failing test may have left anything patched.
            return True
