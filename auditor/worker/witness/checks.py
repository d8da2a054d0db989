"""Choosing what a test should assert about the last step of a program, so that the mutant fails it."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Any, Literal

from .literals import Inexpressible, library_name, literal
from .running import Outcome, Trace
from .surface import Surface, origin_of
from .terms import Term, call, constant, name

Aspect = Literal["value", "raises", "message", "status", "printed", "warned", "warning"]

# From the most telling.
PLAIN, INDIRECT, WEAK, HANGS = range(4)
_LONGEST_EXPECTATION = 400
_LONGEST_QUOTE = 80
_APPROX = name("pytest.approx", "import pytest")
_ABSENT = object()


@dataclass(frozen=True)
class Check:
    aspect: Aspect
    rank: int
    original: str
    mutated: str
    template: str = ""  # for a value: what to assert of it and of `expected`
    expected: Term | None = None

    @property
    def demand(self) -> tuple[str, str, str]:
        return self.aspect, self.template, self.expected.text if self.expected else ""


def find_check(original: Trace, mutated: Trace, surface: Surface) -> Check | None:
    """None where the two runs end alike, or where the original's is no example to follow."""
    ours = original.outcomes[-1]
    if not (original.is_usable and mutated.is_usable) or original.misused:
        return None
    if any(outcome.how in ("skipped", "endless") for outcome in original.outcomes):
        return None
    pairs = list(zip(original.outcomes, mutated.outcomes, strict=False))
    parted = next((index for index, (one, other) in enumerate(pairs) if one.how != other.how), len(pairs) - 1)
    theirs = mutated.outcomes[parted]
    if parted < len(original.outcomes) - 1 and theirs.how == "returns":
        return None  # The program can end there.
    has_broken = theirs.how != original.outcomes[parted].how
    value, other = original.values[-1], _ABSENT if has_broken else mutated.values[-1]
    least = HANGS if theirs.how == "endless" else PLAIN

    if ours.how == "raises":
        if has_broken or origin_of(type(value)) not in map(origin_of, type(other).__mro__):
            aspect: Aspect = "status" if isinstance(value, SystemExit) else "raises"
            return Check(aspect, least, _words(ours), _words(theirs))
        if ours.message != theirs.message and len(ours.message) < _LONGEST_EXPECTATION:
            aspect = "status" if isinstance(value, SystemExit) else "message"
            return Check(aspect, INDIRECT, _words(ours, in_full=True), _words(theirs, in_full=True))
    elif original.program[-1].term.is_statement and has_broken:
        return Check("value", max(least, WEAK), "succeeds", _words(theirs))
    elif (has_broken or ours.text != theirs.text) and (found := _of_value(value, ours.text, other, surface)):
        return Check("value", max(least, found[0]), _words(ours), _words(theirs), *found[1:])
    if ours.printed != theirs.printed and len(ours.printed) < _LONGEST_EXPECTATION:
        return Check("printed", PLAIN, f"prints {_short(repr(ours.printed))}", f"prints {_short(repr(theirs.printed))}")
    if ours.warned != theirs.warned:
        return Check("warned", PLAIN, _warning_words(ours), _warning_words(theirs))
    if ours.warning != theirs.warning and len(ours.warning) < _LONGEST_EXPECTATION:
        return Check(
            "warning", INDIRECT, f"warns {_short(repr(ours.warning))}", f"warns {_short(repr(theirs.warning))}"
        )
    return None


def class_term(kind: type, surface: Surface) -> Term:
    """The class, or else its nearest ancestor that a test can import."""
    for ancestor in kind.__mro__:
        if term := surface.term_of(ancestor) or library_name(ancestor):
            return term
    return name("object")


def _of_value(value: Any, text: str, other: Any, surface: Surface) -> tuple[int, str, Term | None] | None:
    if value is None or isinstance(value, bool):
        return (WEAK if value is None and other is _ABSENT else PLAIN), "{} is {}", constant(value)
    expected = _expectation(value, surface)
    if expected and _holds_nan(expected):
        expected = None
    if expected and (other is _ABSENT or not _is_equal(value, other)):
        is_inexact = isinstance(value, float) and math.isfinite(value) and round(value, 6) != value
        if is_inexact and not (
            isinstance(other, int | float) and math.isclose(value, other, rel_tol=1e-4, abs_tol=1e-9)
        ):
            expected = call(_APPROX, constant(float(f"{value:.8g}")))
        return PLAIN, "{} == {}", expected
    kind = class_term(type(value), surface)
    if expected:
        is_exact = kind.text == type(value).__name__ != type(other).__name__
        return (WEAK, "type({}) is {}", kind) if is_exact else None
    if "<" not in text and len(text) < _LONGEST_EXPECTATION:
        return INDIRECT, "repr({}) == {}", constant(text)
    if type(value) in (list, tuple, dict, set, str) and type(other) is type(value) and len(value) != len(other):
        return INDIRECT, "len({}) == {}", constant(len(value))
    if kind.text != "object" and (other is _ABSENT or kind.text not in (c.__name__ for c in type(other).__mro__)):
        return WEAK, "isinstance({}, {})", kind
    return (WEAK, "{} is not None", None) if other is None or other is _ABSENT else None


def _expectation(value: object, surface: Surface) -> Term | None:
    def other(thing: Any) -> Term | None:
        for base in (tuple, list, dict):  # A named tuple, say, equals the plain one.
            if isinstance(thing, base) and type(thing).__eq__ is base.__eq__:
                return literal(base(thing), other)
        return surface.term_of(thing)

    try:
        term = literal(value, other)
    except (Inexpressible, RecursionError):
        return None
    return term if len(term.text) < _LONGEST_EXPECTATION else None


def _holds_nan(term: Term) -> bool:
    return any(part.kind == "constant" and part.label != part.label for _, part in term.walk())


def _is_equal(value: object, other: object) -> bool:
    try:
        return bool(value == other)
    except Exception:
        return False


def _words(outcome: Outcome, *, in_full: bool = False) -> str:
    if outcome.how == "raises":
        return f"raises {outcome.text}" + f"({_short(repr(outcome.message))})" * in_full
    return "does not end" if outcome.how == "endless" else f"returns {_short(outcome.text)}"


def _warning_words(outcome: Outcome) -> str:
    return f"warns with {', '.join(outcome.warned)}" if outcome.warned else "does not warn"


def _short(text: str) -> str:
    text = re.sub(r"\s*\n\s*", " ", text)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."
