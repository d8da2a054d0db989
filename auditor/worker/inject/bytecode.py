"""Questions about compiled code, all put through `dis`."""

from __future__ import annotations

import dis
import functools
import inspect
from bisect import bisect_right
from collections.abc import Iterator
from types import CodeType

from ..process.quiet import quietly

HAS_QUALIFIED_NAMES = hasattr(CodeType, "co_qualname")

_listings: dict[int, tuple[CodeType, list[int], list[str]]] = {}  # by id, since hashing code is slow


def name_of(code: CodeType) -> str:
    """Tells a function from most others. On Python 3.10 it is not qualified."""
    return code.co_qualname if HAS_QUALIFIED_NAMES else code.co_name


def qualified_name(code: CodeType) -> str:
    """On Python 3.10 it comes from the file as that is now, which serves advice and never a verdict."""
    if HAS_QUALIFIED_NAMES:
        return code.co_qualname
    return _names_in(code.co_filename).get((code.co_firstlineno, code.co_name), code.co_name)


@functools.cache
def _names_in(file: str) -> dict[tuple[int, str], str]:
    def below(outer: CodeType, prefix: str) -> Iterator[tuple[tuple[int, str], str]]:
        for code in (constant for constant in outer.co_consts if isinstance(constant, CodeType)):
            yield (code.co_firstlineno, code.co_name), (name := prefix + code.co_name)
            yield from below(code, name + (".<locals>." if code.co_flags & inspect.CO_OPTIMIZED else "."))

    try:
        with open(file, "rb") as stream, quietly():
            return dict(below(compile(stream.read(), file, "exec", dont_inherit=True), ""))
    except (OSError, SyntaxError, ValueError):
        return {}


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
