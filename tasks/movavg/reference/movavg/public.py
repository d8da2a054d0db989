"""Statistics over the most recent samples of a stream."""

from collections import deque


class Window:
    def __init__(self, size: int) -> None:
        if size <= 0:
            raise ValueError("the size must be positive")
        self._size = size
        self._samples: deque[float] = deque()

    def __len__(self) -> int:
        return len(self._samples)

    def add(self, x: float) -> None:
        if len(self._samples) >= self._size:
            self._samples.popleft()
        self._samples.append(x)

    def mean(self) -> float:
        self._require_samples()
        return sum(self._samples) / len(self._samples)

    def min(self) -> float:
        self._require_samples()
        return min(self._samples)

    def max(self) -> float:
        self._require_samples()
        return max(self._samples)

    def _require_samples(self) -> None:
        if not self._samples:
            raise ValueError("the window is empty")
