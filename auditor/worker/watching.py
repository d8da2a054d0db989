"""Noticing when a mutant makes a test leave something behind that it did not on the unchanged code."""

from __future__ import annotations

from collections.abc import Iterable

from .effects import Effects
from .events import Events
from .protocol import Setup
from .state import SharedState

# What a test may change is one of these, or the path of the file whose own objects it may.
_ANYTHING, _NOTHING = "anything", "nothing"


class StateWatch:
    """Looks only between stretches of tests that may change the same, since a look costs more than a test."""

    def __init__(
        self, setup: Setup, events: Events, state: SharedState, writers: Iterable[int], own_writers: Iterable[int]
    ) -> None:
        self._events = events
        self._state = state
        self._effects = Effects(setup)
        self._writers, self._own_writers = set(writers), set(own_writers)
        self._allowed: str | None = None

    def before(self, index: int, file: str) -> None:
        allowed = _ANYTHING if index in self._writers else file if index in self._own_writers else _NOTHING
        if allowed != self._allowed and self._allowed == _ANYTHING:
            self._has_changed()
        elif allowed != self._allowed:
            self.check()
        self._allowed = allowed

    def check(self) -> None:
        if self._allowed not in (None, _ANYTHING) and self._has_changed():
            self._events.emit("left-state")

    def _has_changed(self) -> bool:
        try:
            return self._effects.changed_files() | (self._state.change(self._allowed) not in ("none", "own"))
        except Exception:  # A failing test may have left anything patched.
            return True
