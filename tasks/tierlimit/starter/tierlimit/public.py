"""Rate limiting in fixed windows."""


class RateLimiter:
    def __init__(self, limit: int, window: float) -> None:
        if limit <= 0 or window <= 0:
            raise ValueError("limit and window must be positive")
        self._limit = limit
        self._window = window
        self._current: float | None = None
        self._count = 0

    def allow(self, now: float) -> bool:
        """Decide a request against the counter that all callers share."""
        current = now // self._window
        if current != self._current:
            self._current, self._count = current, 0
        if self._count >= self._limit:
            return False
        self._count += 1
        return True
