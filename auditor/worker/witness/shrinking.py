"""Making a witness as small as it can be while it still tells the mutant from the original."""

from __future__ import annotations

import builtins
import math
from collections.abc import Callable, Iterator

from .pruning import with_leaner_helpers
from .terms import COLLECTIONS, Program, Term, constant, with_term, without

_MOST_TRIES = 150
_MOST_ITEMS_TO_DROP = 12  # one by one


def shrink(program: Program, still_differs: Callable[[Program], bool], authors_values: set[str]) -> Program:
    """The last step stays the last. A value that the author uses is kept, since it means something to them."""
    tried = {_identity(program)}
    has_shrunk = True
    while has_shrunk:
        has_shrunk = False
        for smaller in _smaller_programs(program, authors_values):
            if (key := _identity(smaller)) in tried:
                continue
            if len(tried) > _MOST_TRIES:
                return program
            tried.add(key)
            if still_differs(smaller):
                program, has_shrunk = smaller, True
                break
    return program


def _identity(program: Program) -> tuple[object, ...]:
    return tuple((step.term.text, step.term.needs) for step in program)


def _smaller_programs(program: Program, authors_values: set[str]) -> Iterator[Program]:
    last = program[-1]
    needed = {last.variable}
    for step in reversed(program):
        if step.variable in needed:
            needed |= step.term.variables
    spare = [step.variable for step in program if step.variable not in needed]
    size = len(spare)
    while size:
        for start in range(0, len(spare), size):
            smaller = program
            for gone in spare[start : start + size]:
                index = next((index for index, step in enumerate(smaller) if step.variable == gone), None)
                smaller = smaller if index is None else without(smaller, index)
            yield smaller
        size //= 2
    for index, step in enumerate(program):
        for path, part in step.term.walk():
            for simpler in _simpler(part, authors_values):
                yield with_term(program, index, step.term.replace(path, simpler))
    yield from with_leaner_helpers(program)


def _simpler(term: Term, authors_values: set[str]) -> Iterator[Term]:
    parts = term.parts
    if term.kind in COLLECTIONS and term.kind != "tuple":
        if len(parts) > 3:
            yield from (term.with_parts(half) for half in (parts[: len(parts) // 2], parts[len(parts) // 2 :]))
        if len(parts) > _MOST_ITEMS_TO_DROP and term.kind == "list":
            yield term.with_parts(parts[:1] * len(parts))
        yield from (term.with_parts(parts[:at] + parts[at + 1 :]) for at in range(min(len(parts), _MOST_ITEMS_TO_DROP)))
    elif term.kind == "call" and not hasattr(builtins, parts[0].text):
        optional = [at for at in range(1, len(parts)) if parts[at].kind == "keyword" or at == len(parts) - 1]
        yield from (term.with_parts(parts[:at] + parts[at + 1 :]) for at in optional)
    elif term.kind == "constant" and term.text not in authors_values:
        yield from map(constant, _simpler_values(term.label))


def _simpler_values(value: object) -> Iterator[object]:
    if isinstance(value, str | bytes):
        size = len(value) // 2
        while size:
            yield from (value[:start] + value[start + size :] for start in range(0, len(value), size))  # type: ignore[operator]
            size //= 2
    elif isinstance(value, float) and abs(value) < 1e15:
        yield from (rounded for rounded in (math.floor(value), math.ceil(value), round(value, 1)) if rounded != value)
    elif type(value) is int and not 0 <= value <= 3:
        yield from (
            small for small in (1, 2, 3, 10, -value, -1, 100) if (abs(small), small < 0) < (abs(value), value < 0)
        )
