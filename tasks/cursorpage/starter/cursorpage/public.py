"""Pages of sorted records."""


class Paginator:
    def __init__(self, records: list[dict], key: str = "id") -> None:
        self._key = key
        self._records = sorted(records, key=self._position)

    def page(self, n: int, size: int) -> list[dict]:
        """Return page `n`, counted from 0."""
        if n < 0:
            raise ValueError("n must not be negative")
        if size < 1:
            raise ValueError("size must be positive")
        return self._records[n * size : (n + 1) * size]

    def _position(self, record: dict) -> tuple:
        return record[self._key], record["id"]
