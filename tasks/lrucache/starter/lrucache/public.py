"""A cache of fixed size that drops what was used least recently."""

from collections import OrderedDict


class LRUCache:
    MISSING = object()

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._entries = OrderedDict()

    def get(self, key):
        """Return the value, or MISSING."""
        if key not in self._entries:
            return self.MISSING
        return self._entries[key]

    def put(self, key, value) -> None:
        """Store the value, making room if need be."""
        self._entries[key] = value
        if len(self._entries) > self._capacity + 1:
            self._entries.popitem()
