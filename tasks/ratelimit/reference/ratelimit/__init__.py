"""A sliding-window limiter: no stretch of `window` seconds holds more than `limit` allowed requests of one caller."""

import threading
import time
from collections import deque
from typing import NamedTuple


class Decision(NamedTuple):
    allowed: bool
    remaining: int
    retry_after: float
    reason: str

    def __bool__(self):
        return self.allowed


class Limiter:
    def __init__(self, limit, window, clock=time.monotonic):
        if limit < 1 or window <= 0:
            raise ValueError("The limit must be at least 1, and the window longer than 0.")
        self._limit = limit
        self._window = window
        self._clock = clock
        self._expiries = {}
        self._lock = threading.Lock()

    def check(self, caller):
        """Decide on one request. Only one that is allowed counts against the caller."""
        with self._lock:
            now = self._clock()
            expiries = self._expiries.setdefault(caller, deque())
            while expiries and expiries[0] <= now:
                expiries.popleft()
            if len(expiries) >= self._limit:
                reason = f"all {self._limit} requests per {self._window:g} s are used"
                return Decision(False, 0, expiries[0] - now, reason)
            expiries.append(now + self._window)
            return Decision(True, self._limit - len(expiries), 0, f"request {len(expiries)} of {self._limit}")

    def forget_idle(self):
        """Free the memory of callers with no request in the window, and return how many there were."""
        with self._lock:
            now = self._clock()
            idle = [caller for caller, expiries in self._expiries.items() if expiries[-1] <= now]
            for caller in idle:
                del self._expiries[caller]
            return len(idle)


def simulate(limit, window, times):
    """The decisions for one caller whose requests arrive at these times."""
    limiter = Limiter(limit, window, clock=iter(sorted(times)).__next__)
    return [limiter.check("caller") for _ in times]
