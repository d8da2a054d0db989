"""Telling tests apart across processes, where ids and the order of parameters can differ."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Sequence
from types import BuiltinFunctionType, FunctionType
from typing import Any

import pytest

from ..process.paths import relative_path
from ..process.values import is_atom
from ..protocol.events import CollectedTest
from ..protocol.orders import Chosen, Setup

_way_to_root: list[str] = []  # from pytest's rootdir, where that lies above the project


def count_ids_from(folder: str) -> None:
    _way_to_root[:] = [] if folder == "." else folder.split("/")


def id_of(node: pytest.Item | pytest.Collector | pytest.TestReport | pytest.CollectReport) -> str:
    """As the command line takes it in the project's root. pytest's own begins at its rootdir."""
    path, mark, names = node.nodeid.partition("::")
    if not (path and _way_to_root):
        return node.nodeid
    way, parts = _way_to_root.copy(), [] if path == "." else path.split("/")
    while way and parts and way[0] == parts[0]:
        del way[0], parts[0]
    return ("/".join([".."] * len(way) + parts) or ".") + mark + names


def group_of(item: pytest.Item) -> str:
    if isinstance(item, pytest.Function) and item.parent:
        return f"{id_of(item.parent)}::{item.originalname}"
    return id_of(item)


def places(items: Sequence[pytest.Item]) -> list[tuple[str, int]]:
    seen: Counter[str] = Counter()
    found = []
    for group in map(group_of, items):
        found.append((group, seen[group]))
        seen[group] += 1
    return found


def parameters(item: pytest.Item) -> dict[str, object]:
    return dict(item.callspec.params) if hasattr(item, "callspec") else {}


def listing(setup: Setup, items: Sequence[pytest.Item]) -> list[CollectedTest]:
    return [
        {
            "key": {"id": id_of(item), "group": group, "nth": nth, "arguments": _digest(describe(parameters(item)))},
            "file": relative_path(setup, str(item.path)),
            "line": (item.location[1] or 0) + 1,
        }
        for item, (group, nth) in zip(items, places(items), strict=True)
    ]


def find(chosen: Chosen, items: Sequence[pytest.Item]) -> dict[int, pytest.Item]:
    """By the baseline's index, those that this process has collected too."""
    found = dict(zip(places(items), items, strict=True))
    return {index: found[group, nth] for index, group, nth in chosen if (group, nth) in found}


def _digest(text: str) -> str:
    data = text.encode(errors="backslashreplace")
    return f"{zlib.crc32(data):x}{zlib.adler32(data):x}"


def describe(value: object, depth: int = 5) -> str:
    """Like repr, but it runs none of the project's code and holds no address."""
    kind = type(value)
    if is_atom(value):
        return hex(value) if type(value) is int else repr(value)
    name = type.__repr__(kind)
    if issubclass(kind, type):
        return type.__repr__(value)
    if type(value) is FunctionType:
        return f"{value.__qualname__}:{value.__code__.co_firstlineno}"
    if type(value) is BuiltinFunctionType:
        return value.__qualname__
    if depth == 0:
        return name
    for base in (list, tuple, set, frozenset, dict):
        if issubclass(kind, base):
            members: Any = dict.items(value) if base is dict else base.__iter__(value)  # type: ignore[arg-type]
            parts = [describe(member, depth - 1) for member in members]
            return f"{name}({','.join(sorted(parts) if base in (set, frozenset) else parts)})"
    try:
        return name + describe(object.__getattribute__(value, "__dict__"), min(depth - 1, 2))
    except AttributeError:
        return name
