"""Rate limiting in fixed windows."""

_SHARED = object()  # no caller's key can equal it


class RateLimiter:
    def __init__(
        self, limit: int, window: float, tiers: dict[str, int] | None = None, default_tier: str = "default"
    ) -> None:
        if limit <= 0 or window <= 0:
            raise ValueError("limit and window must be positive")
        self._limit = limit
        self._window = window
        self._tiers = {"default": limit} if tiers is None else tiers
        self._default_limit = self._limit_of(default_tier)
        self._limits: dict[str, int] = {}
        self._spent: dict[object, tuple[float, int]] = {}  # the latest window, and the count in it

    def allow(self, now: float) -> bool:
        """Decide a request against the counter that all callers share."""
        return self._admit(_SHARED, now, self._limit)

    def allow_key(self, key: str, now: float) -> bool:
        """Decide a request against the key's own counter."""
        return self._admit(key, now, self._limits.get(key, self._default_limit))

    def set_tier(self, key: str, tier: str) -> None:
        self._limits[key] = self._limit_of(tier)

    def _limit_of(self, tier: str) -> int:
        if tier not in self._tiers:
            raise ValueError(f"unknown tier: {tier}")
        return self._tiers[tier]

    def _admit(self, key: object, now: float, limit: int) -> bool:
        current = now // self._window
        latest, count = self._spent.get(key, (current, 0))
        if latest != current:
            count = 0
        if count >= limit:
            return False
        self._spent[key] = (current, count + 1)
        return True
