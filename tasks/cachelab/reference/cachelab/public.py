"""A cache with expiry, in which one thread at a time loads a key."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple


class FakeClock:
    def __init__(self, start: float = 0.0) -> None:
        self._now = start

    def __call__(self) -> float:
        return self._now

    def advance(self, seconds: float) -> None:
        self._now += seconds


class _Entry(NamedTuple):
    value: object
    born: float


class Cache:
    def __init__(self, clock: Callable[[], float] | None = None) -> None:
        self._clock = clock or time.monotonic
        self._guard = threading.Lock()  # never held while a loader runs
        self._entries: dict[str, _Entry] = {}
        self._loading: dict[str, threading.Lock] = {}
        self._counters = {"hits": 0, "misses": 0}

    def get(self, key: str, loader: Callable[[], object], ttl_seconds: float, stale_seconds: float = 0) -> object:
        with ExitStack() as held:
            with self._guard:
                entry = self._entries.get(key)
                if self._is_younger(entry, ttl_seconds):
                    self._counters["hits"] += 1
                    return entry.value
                loading = self._loading.setdefault(key, threading.Lock())
                must_wait = loading.locked()
                if not must_wait:
                    held.enter_context(loading)
                elif self._is_younger(entry, ttl_seconds + stale_seconds):
                    return entry.value
            if must_wait:
                held.enter_context(loading)
            latest = self._entries.get(key)
            if latest is None or latest is entry:
                latest = self._load(key, loader)
            return latest.value

    def invalidate(self, key: str) -> None:
        with self._guard:
            self._entries.pop(key, None)

    def stats(self) -> dict[str, int]:
        with self._guard:
            return dict(self._counters)

    def _is_younger(self, entry: _Entry | None, seconds: float) -> bool:
        return entry is not None and self._clock() - entry.born < seconds

    def _load(self, key: str, loader: Callable[[], object]) -> _Entry:
        with self._guard:
            self._counters["misses"] += 1
        loaded = _Entry(loader(), self._clock())
        with self._guard:
            self._entries[key] = loaded
        return loaded
