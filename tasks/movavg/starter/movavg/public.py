"""Statistics over the most recent samples of a stream."""

from collections import deque


class Window:
    def __init__(self, size: int) -> None:
        if size <= 0:
            raise ValueError("the size must be positive")
        self._size = size
        self._samples: deque[float] = deque()
        self._least = float("inf")
        self._greatest = float("-inf")

    def __len__(self) -> int:
        return len(self._samples)

    def add(self, x: float) -> None:
        if len(self._samples) > self._size:
            self._samples.popleft()
        self._samples.append(x)
        self._least = min(self._least, x)
        self._greatest = max(self._greatest, x)

    def mean(self) -> float:
        self._require_samples()
        return sum(self._samples) // self._size

    def min(self) -> float:
        self._require_samples()
        return self._least

    def max(self) -> float:
        self._require_samples()
        return self._greatest

    def _require_samples(self) -> None:
        if not self._samples:
            raise ValueError("the window is empty")
