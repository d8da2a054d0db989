"""A key-value store in memory."""

_ABSENT = object()


class TransactionError(RuntimeError):
    """There is no transaction to close."""


class Store:
    def __init__(self) -> None:
        self._data: dict[str, object] = {}
        # For each open transaction, what the keys that it changed held when it began.
        self._undo: list[dict[str, object]] = []

    def get(self, key: str, default: object = None) -> object:
        return self._data.get(key, default)

    def set(self, key: str, value: object) -> None:
        self._remember(key, self._data.get(key, _ABSENT))
        self._data[key] = value

    def delete(self, key: str) -> bool:
        """Remove the key, and return whether it was present."""
        if key not in self._data:
            return False
        self._remember(key, self._data[key])
        del self._data[key]
        return True

    def begin(self) -> None:
        self._undo.append({})

    def commit(self) -> None:
        for key, earlier in self._close().items():
            self._remember(key, earlier)

    def rollback(self) -> None:
        for key, earlier in self._close().items():
            if earlier is _ABSENT:
                self._data.pop(key, None)
            else:
                self._data[key] = earlier

    def _remember(self, key: str, earlier: object) -> None:
        if self._undo:
            self._undo[-1].setdefault(key, earlier)

    def _close(self) -> dict[str, object]:
        if not self._undo:
            raise TransactionError("no transaction is open")
        return self._undo.pop()
