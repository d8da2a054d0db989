"""When to give up on a run. Time spent waiting for a core is not held against it."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

_LONGEST_NAP = 0.25
# However busy the machine, a run ends after this many times its limit.
_MOST_STRETCH = 10


@dataclass(frozen=True)
class Limit:
    total: float = math.inf
    stall: float = math.inf  # seconds without an event


class Clock:
    def __init__(self, limit: Limit, progress: Callable[[], int], queued: Callable[[], float]) -> None:
        self._limit = limit
        self._progress = progress
        self._queued = queued
        self._began = self._last_change = time.monotonic()
        self._last_progress = 0

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def wait_for(self, is_done: Callable[[float], bool]) -> bool:
        """`is_done` waits for at most the seconds that it is given. False where the limit came first."""
        while not is_done(_LONGEST_NAP):
            if self._has_run_out():
                return False
        return True

    def _has_run_out(self) -> bool:
        now, total = time.monotonic(), self._limit.total
        if (progress := self._progress()) != self._last_progress:
            self._last_progress, self._last_change = progress, now
        if now - self._last_change > self._limit.stall or self.elapsed > _MOST_STRETCH * total:
            return True
        return self.elapsed > total and self.elapsed - self._queued() > total


def seconds_queued(pid: int) -> float:
    """How long a process has been ready to run but without a core; 0 where the system does not say."""
    try:
        with open(f"/proc/{pid}/schedstat", "rb") as figures:
            return int(figures.read().split()[1]) / 1e9
    except (OSError, ValueError, IndexError):
        return 0.0
