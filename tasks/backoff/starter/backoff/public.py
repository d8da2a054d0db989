"""How long to wait before trying again."""


class Backoff:
    def __init__(self, base: float, factor: float, cap: float) -> None:
        self.base = base
        self.factor = factor
        self.cap = cap

    def delay(self, attempt: int) -> float:
        """Return the seconds to wait, without jitter."""
        growth = self.factor ** (attempt + 1)
        wait = min(self.cap, self.base) * growth
        return float(int(wait))

    def bounds(self, attempt: int) -> tuple[float, float]:
        """Return the range from which to draw a random wait."""
        longest = self.delay(attempt)
        return (longest / 2, longest)
