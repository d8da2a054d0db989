"""A key-value store in memory."""


class Store:
    def __init__(self) -> None:
        self._data: dict[str, object] = {}
        self._snapshot: dict[str, object] | None = None

    def get(self, key: str, default: object = None) -> object:
        return self._data.get(key, default)

    def set(self, key: str, value: object) -> None:
        self._data[key] = value

    def delete(self, key: str) -> bool:
        """Remove the key, and return whether it was present."""
        if key not in self._data:
            return False
        del self._data[key]
        return True

    def begin(self) -> None:
        self._snapshot = dict(self._data)

    def commit(self) -> None:
        self._snapshot = None

    def rollback(self) -> None:
        if self._snapshot is not None:
            self._data, self._snapshot = self._snapshot, None
