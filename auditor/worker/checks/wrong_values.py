"""Wrong values of the right type. Each way depends only on the call, so a value still equals itself."""

from __future__ import annotations

import collections
import copy
import datetime
import enum
import itertools
import numbers
import os
import types
from collections.abc import Iterator
from typing import Any

# Between them they break an exact result, and properties such as order, size, uniqueness and bounds.
WAYS = ("raised", "emptied", "reversed", "doubled", "inverted", "lowered", "shortened", "stretched", "echoed")

_DEEPEST = 4
_FAR = 1_000_003


def wrong(value: Any, way: str, arguments: tuple[Any, ...] = (), depth: int = 0) -> Any:
    """`value` itself where this way cannot change it."""
    if way == "echoed":
        return next((given for given in arguments if type(given) is type(value)), value)
    if depth > _DEEPEST or value is None:
        return value
    if isinstance(value, bool):
        return not value
    if isinstance(value, enum.Enum):
        members = list(type(value))
        return members[(members.index(value) + 1) % len(members)]
    if isinstance(value, numbers.Number | datetime.timedelta | datetime.date):
        return _number(value, way)
    if isinstance(value, str | bytes):
        return _text(value, way)
    if isinstance(value, os.PathLike):
        return type(value)(os.fsdecode(value) + "x")  # type: ignore[call-arg]
    if isinstance(value, dict):
        return _mapping(value, way, depth)
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(_fields(list(value), way, depth))
    if isinstance(value, tuple) and depth and value:  # A record, such as a pair, whose length is part of its type.
        return tuple(_fields(list(value), way, depth))
    if isinstance(value, list | tuple | set | frozenset | collections.deque):
        return type(value)(_elements(list(value), way, arguments, depth))
    if isinstance(value, types.GeneratorType) or (isinstance(value, Iterator) and not hasattr(value, "close")):
        return _stream(value, way, arguments)
    return _instance(value, way, depth)


def _number(value: Any, way: str) -> Any:
    if isinstance(value, datetime.date):
        return value + datetime.timedelta(days=-1 if way == "lowered" else 1)
    one = datetime.timedelta(days=1) if isinstance(value, datetime.timedelta) else 1
    if way in ("lowered", "shortened"):
        return value - one * (_FAR if way == "lowered" else 1)
    factor = {"emptied": 0, "reversed": -1, "doubled": 2}.get(way)
    return value + one * (_FAR if way == "stretched" else 1) if factor is None else value * factor


def _text(value: Any, way: str) -> Any:
    extra: Any = "x" if isinstance(value, str) else b"x"
    changed = {
        "emptied": value[:0],
        "reversed": value[::-1],
        "doubled": value + value,
        "inverted": value.swapcase(),
        "shortened": value[1:],
        "stretched": (" X_ !\xe9\n" if isinstance(value, str) else b" X_ !\xe9\n").join([value[:0], value, value[:0]]),
    }
    return changed.get(way, value + extra)


def _elements(items: list[Any], way: str, arguments: tuple[Any, ...], depth: int) -> list[Any]:
    if not items:
        given = (given for given in arguments if type(given) in (list, tuple) and given)
        return list(next(given, [(0, 1)])) * (2 if way == "doubled" else 1)
    if way in ("emptied", "reversed", "doubled", "shortened"):
        return {"emptied": [], "reversed": items[::-1], "doubled": items + items, "shortened": items[1:]}[way]
    if way == "raised":
        return [*items[:-1], wrong(items[-1], way, (), depth + 1)]
    return [wrong(item, way, (), depth + 1) for item in items]


def _fields(fields: list[Any], way: str, depth: int) -> list[Any]:
    if way in ("inverted", "reversed") and len(set(map(type, fields))) == 1:
        return fields[::-1]
    if way == "stretched" and fields:
        return [*fields[:-1], wrong(fields[-1], way, (), depth + 1)]
    return [wrong(field, way, (), depth + 1) for field in fields]


def _mapping(value: dict[Any, Any], way: str, depth: int) -> dict[Any, Any]:
    changed = copy.copy(value)
    changed.clear()
    if not value or way == "doubled":
        changed["x"] = next(iter(value.values()), 1)
    pairs = list(value.items())
    if way in ("emptied", "reversed", "doubled", "shortened"):
        pairs = _elements(pairs, way, (), depth) if pairs else []
    else:
        pairs = [(key, wrong(item, way, (), depth + 1)) for key, item in pairs]
    for key, item in pairs:
        changed[key] = item
    return changed


def _stream(value: Iterator[Any], way: str, arguments: tuple[Any, ...]) -> Iterator[Any]:
    """It may be endless, so only its beginning is changed."""
    yield from _elements(list(itertools.islice(value, 50)), way, arguments, 0)
    if way != "emptied":
        yield from value


def _instance(value: Any, way: str, depth: int) -> Any:
    if callable(value):
        return value
    slots = (name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ()))
    names = [name for name in (*getattr(value, "__dict__", ()), *slots) if name[:2] != "__" and hasattr(value, name)]
    if not names:
        return value + 1 if hasattr(value, "__array__") else value
    changed = copy.copy(value)
    if changed is not value:
        for name, field in zip(names, _fields([getattr(value, name) for name in names], way, depth), strict=True):
            object.__setattr__(changed, name, field)
    return changed
