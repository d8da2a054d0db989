"""A rate limiter that is told the time."""


class TokenBucket:
    def __init__(self, capacity: float, refill_per_sec: float) -> None:
        self._capacity = float(capacity)
        self._rate = refill_per_sec
        self._tokens = self._capacity
        self._latest: float | None = None

    @property
    def tokens(self) -> float:
        return self._tokens

    def allow(self, now: float, cost: int = 1) -> bool:
        """Return whether a request may go ahead, and charge for it if so."""
        self._refill(now)
        if self._tokens < cost:
            self._tokens = 0.0
            return False
        self._tokens -= cost
        return True

    def _refill(self, now: float) -> None:
        if self._latest is None:
            self._latest = now
        gained = int((now - self._latest) * self._rate)
        self._tokens = min(self._tokens, self._capacity) + gained
        self._latest = now
