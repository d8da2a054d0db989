"""What a mutant that acts on import has left different in the modules' globals, and which functions read those."""

from __future__ import annotations

import contextlib
import functools
import importlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ..inject.bytecode import nested_code
from .guard import time_limit
from .running import Line
from .targets import Constant
from .worlds import World, Worlds, unchanged_code

_IMPORT_SECONDS = 5.0
_MOST_CONSTANTS = 40
_DATA = (int, float, str, bytes, list, tuple, set, frozenset, dict, re.Pattern)


@dataclass
class Leftovers:
    constants: list[Constant] = field(default_factory=list)  # from the parts that differ
    readers: list[str] = field(default_factory=list)
    lines: set[Line] = field(default_factory=set)  # of the readers


def leftovers_of(worlds: Worlds, mutant: World, original: World, files: Iterable[str]) -> Leftovers:
    """`original` has imported every module and has run nothing. Empty where the difference lies deeper."""
    found, changed = Leftovers(), set()
    worlds.activate(mutant)
    with contextlib.suppress(BaseException), time_limit(_IMPORT_SECONDS):
        for module_name, module in original.modules.items():
            theirs = vars(importlib.import_module(module_name))
            for label, value in vars(module).items():
                if isinstance(value, _DATA) and not label.startswith("__") and value != theirs.get(label):
                    changed.add(label)
                    found.constants += _leaves(_differing_parts(value, theirs.get(label)))
    del found.constants[_MOST_CONSTANTS:]
    for file in sorted(files) if changed else ():
        for function, names, lines in _functions_in(file):
            if not changed.isdisjoint(names):
                found.readers.append(function)
                found.lines |= lines
    return found


def _differing_parts(ours: Any, theirs: Any) -> list[Any]:
    if type(ours) is not type(theirs) or not isinstance(ours, list | tuple | set | frozenset | dict):
        return [ours, theirs]
    one, other = ([*value.items()] if isinstance(value, dict) else [*value] for value in (ours, theirs))
    shared = {*map(repr, one)} & {*map(repr, other)}
    unshared = [item for item in (*one, *other) if repr(item) not in shared]
    return unshared or [item for item, twin in zip(one, other, strict=False) if item != twin]


def _leaves(value: Any) -> Iterator[Constant]:
    if isinstance(value, list | tuple):
        for item in value:
            yield from _leaves(item)
    elif isinstance(value, re.Pattern):
        yield value.pattern
    elif type(value) in (int, float, str, bytes):
        yield value


@functools.cache
def _functions_in(file: str) -> list[tuple[str, tuple[str, ...], set[Line]]]:
    try:
        functions = list(nested_code(unchanged_code(file)))
    except SyntaxError:
        return []
    return [(code.co_name, code.co_names, {(file, line) for *_, line in code.co_lines() if line}) for code in functions]
