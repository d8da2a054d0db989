"""A cache whose entries have a time to live."""

import time


class Cache:
    def __init__(self, clock=None) -> None:
        self._clock = time.monotonic if clock is None else clock
        self._values = {}
        self._deadlines = {}
        self._counts = {"hits": 0, "misses": 0, "expirations": 0}

    def set(self, key, value, ttl: float) -> None:
        self._values[key] = value
        self._deadlines[key] = self._clock() + ttl

    def get(self, key, default=None):
        if self.contains(key):
            self._counts["hits"] += 1
            return self._values[key]
        if key in self._values:
            self._expire(key)
        self._counts["misses"] += 1
        return default

    def contains(self, key) -> bool:
        return self.ttl_remaining(key) is not None

    def __contains__(self, key) -> bool:
        return self.contains(key)

    def ttl_remaining(self, key) -> float | None:
        if key not in self._values:
            return None
        left = self._deadlines[key] - self._clock()
        return left if left > 0 else None

    def __len__(self) -> int:
        return sum(map(self.contains, self._values))

    def delete(self, key) -> bool:
        was_live = self.contains(key)
        self._remove(key)
        return was_live

    def purge(self) -> int:
        expired = [key for key in self._values if not self.contains(key)]
        for key in expired:
            self._expire(key)
        return len(expired)

    def clear(self) -> None:
        for key in list(self._values):
            self._remove(key)

    def stats(self) -> dict[str, int]:
        return dict(self._counts)

    def _expire(self, key) -> None:
        self._remove(key)
        self._counts["expirations"] += 1

    def _remove(self, key) -> None:
        self._values.pop(key, None)
        self._deadlines.pop(key, None)
