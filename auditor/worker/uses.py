"""Whether a use of a module's name can only read its value, going by the bytecode around it."""

from __future__ import annotations

import dis
from types import CodeType

_LOADS = {"LOAD_GLOBAL", "LOAD_NAME", "LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"}
_READING_STEPS = {"GET_ITER", "CONTAINS_OP", "COMPARE_OP"}
_READING_METHODS = {"get", "items", "keys", "values", "index", "count"}
_ATOMS = (str, bytes, int, float, complex, bool, type(None))


class Uses:
    def __init__(self) -> None:
        self._steps: dict[int, tuple[CodeType, list[dis.Instruction]]] = {}  # by id, since hashing code is slow
        self._known: dict[tuple[int, int], tuple[bool, bool]] = {}

    def may_write(self, code: CodeType, offset: int, *, depth: int) -> bool:
        """`depth` is what `changeable_depth` says of the value."""
        if (key := (id(code), offset)) not in self._known:
            if id(code) not in self._steps:
                self._steps[id(code)] = code, list(dis.get_instructions(code))
            steps = self._steps[id(code)][1]
            here = sum(step.offset <= offset for step in steps) - 1
            self._known[key] = steps[here].opname in _LOADS, _only_looks_inside(steps[here + 1 : here + 3])
        is_load, only_looks_inside = self._known[key]
        return not (is_load and (depth == 0 or (depth == 1 and only_looks_inside)))


def changeable_depth(value: object) -> int:
    """0 where nothing in it can change, 1 where only its own contents can, and otherwise 2."""
    if type(value) in (list, set, dict):
        members = [*value, *value.values()] if isinstance(value, dict) else value
        return 1 if all(map(_is_fixed, members)) else 2  # type: ignore[call-overload]
    return 0 if _is_fixed(value) else 2


def _is_fixed(value: object) -> bool:
    if type(value) is tuple or type(value) is frozenset:
        return all(map(_is_fixed, value))
    return type(value) in _ATOMS


def _only_looks_inside(following: list[dis.Instruction]) -> bool:
    if len(following) < 2:
        return False
    first, second = following
    if first.opname in ("LOAD_ATTR", "LOAD_METHOD"):
        return first.argval in _READING_METHODS
    is_one_value = first.opname in ("LOAD_FAST", "LOAD_FAST_BORROW", "LOAD_CONST", "LOAD_SMALL_INT", "LOAD_DEREF")
    return first.opname in _READING_STEPS or (is_one_value and _takes_an_item(second))


def _takes_an_item(step: dis.Instruction) -> bool:
    return step.opname in ("BINARY_SUBSCR", "COMPARE_OP") or (step.opname == "BINARY_OP" and step.argrepr == "[]")
