"""What many objects held at the last look. Most looks find little changed, and take no step of Python for the rest."""

from __future__ import annotations

import gc
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain, compress, count, repeat
from operator import is_, is_not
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

    def changes(self) -> list[tuple[Any, list[object], list[object]]]:
        """Each holder whose members are not the very same, with what it held and what it holds."""
        old, new = self._members, self._read(self._sources)
        found: list[tuple[Any, list[object], list[object]]] = []
        old_ends: list[int] = []
        old_end = new_end = 0
        while (position := _first(map(is_not, _from(old, old_end), _from(new, new_end)), old_end)) is not None:
            old_ends = old_ends or list(accumulate(self._lengths))
            number = bisect_right(old_ends, position)
            old_start = old_ends[number] - self._lengths[number]
            new_start = old_start + new_end - old_end
            old_end = old_ends[number]
            new_end = _first(map(is_, _from(new, new_start), repeat(_END)), new_start + 1) or 0
            self._lengths[number] = new_end - new_start
            found.append((self._holders[number], old[old_start : old_end - 1], new[new_start : new_end - 1]))
        self._members = new
        return found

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


def _from(members: list[object], start: int) -> Iterator[object]:
    """A slice would copy the rest, and `islice` would step through the beginning, once for each change."""
    rest: Any = iter(members)
    rest.__setstate__(start)
    return rest  # type: ignore[no-any-return]


def _first(answers: Iterator[bool], start: int) -> int | None:
    return next(compress(count(start), answers), None)
