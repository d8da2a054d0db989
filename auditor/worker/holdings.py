"""What many objects held at the last look. Most looks find little changed, and take no step of Python for the rest."""

from __future__ import annotations

import gc
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain, compress, count, islice
from operator import is_not
from typing import Any

_END = object()
_ENDING = (_END,)


class Holdings:
    """The members of any objects, as the garbage collector sees them."""

    def __init__(self) -> None:
        self._holders: list[Any] = []
        self._sources: list[Any] = []
        self._members: list[object] = []  # of all the holders, with a mark after each one's
        self._lengths: list[int] = []

    def add(self, holder: Any) -> list[object]:
        """Returns what it holds."""
        members = self._read(sources := self._sources_of(holder))
        self._holders.append(holder)
        self._sources += sources
        self._members += members
        self._lengths.append(len(members))
        return members[:-1]

    def changes(self) -> Iterator[tuple[Any, list[object], list[object]]]:
        """Each holder whose members are not the very same, with what it held and what it holds."""
        now, start = self._read(self._sources), 0
        while True:
            differences = map(is_not, islice(now, start, None), islice(self._members, start, None))
            if (position := next(compress(count(start), differences), None)) is None:
                return
            ends = list(accumulate(self._lengths))
            number = bisect_right(ends, position)
            begin, holder = ends[number] - self._lengths[number], self._holders[number]
            old, new = self._members[begin : ends[number]], self._read(self._sources_of(holder))
            self._members[begin : ends[number]], self._lengths[number] = new, len(new)
            start = begin + len(new)
            yield holder, old[:-1], new[:-1]

    def _sources_of(self, holder: Any) -> list[Any]:
        return [holder, _ENDING]

    def _read(self, sources: list[Any]) -> list[object]:
        return gc.get_referents(*sources)


class DictHoldings(Holdings):
    """The keys and then the values of each dict. The garbage collector leaves out keys that are all strings."""

    def _sources_of(self, holder: Any) -> list[Any]:
        return [dict.keys(holder), dict.values(holder), _ENDING]

    def _read(self, sources: list[Any]) -> list[object]:
        return list(chain.from_iterable(sources))
