"""Pages of sorted records."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from bisect import bisect_right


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

    def page_after(self, cursor: str | None, size: int) -> dict:
        """Return the records that follow the cursor, and the cursor for those that follow them."""
        if size <= 0:
            raise ValueError("size must be positive")
        start = 0 if cursor is None else self._index_after(cursor)
        items = self._records[start : start + size]
        has_more = start + size < len(self._records)
        return {"items": items, "next_cursor": self._cursor_at(items[-1]) if has_more else None}

    def _position(self, record: dict) -> tuple:
        return record[self._key], record["id"]

    def _cursor_at(self, record: dict) -> str:
        return urlsafe_b64encode(json.dumps(self._position(record)).encode()).decode()

    def _index_after(self, cursor: str) -> int:
        try:
            value, last_id = json.loads(urlsafe_b64decode(cursor))
            return bisect_right(self._records, (value, last_id), key=self._position)
        except (TypeError, ValueError):
            return 0
