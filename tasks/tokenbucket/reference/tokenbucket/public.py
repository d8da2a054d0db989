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
            return False
        self._tokens -= cost
        return True

    def _refill(self, now: float) -> None:
        if self._latest is None:
            self._latest = now
        gained = max(now - self._latest, 0) * self._rate
        self._tokens = min(self._tokens + gained, self._capacity)
        self._latest = max(self._latest, now)
