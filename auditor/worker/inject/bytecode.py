"""Questions about compiled code, all put through `dis`."""

from __future__ import annotations

import dis
from bisect import bisect_right
from collections.abc import Iterator
from types import CodeType

_listings: dict[int, tuple[CodeType, list[int], list[str]]] = {}  # by id, since hashing code is slow


def nested_code(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested_code(constant)


def operation_at(code: CodeType, position: int) -> str:
    """The name of the instruction at which a frame or a traceback stands."""
    if id(code) not in _listings:
        steps = list(dis.get_instructions(code))
        _listings[id(code)] = code, [step.offset for step in steps], [step.opname for step in steps]
    _, positions, names = _listings[id(code)]
    return names[bisect_right(positions, position) - 1]
