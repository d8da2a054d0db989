"""What a packet's hidden checks import. It is copied beside them, and runs in the grading interpreter."""

from __future__ import annotations

import math
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

T = TypeVar("T")

_LONGEST_VALUE = 300
_MOST_STEPS_SHOWN = 15
_SCALARS: tuple[Any, ...] = (bool, str, bytes)


class Mismatch(AssertionError):
    """Its message is the counterexample."""


class Call:
    """A call that has been made. Each method fails the check unless the call ended as it says."""

    def __init__(self, function: Callable[..., Any], args: tuple[Any, ...], keywords: Mapping[str, Any]) -> None:
        # Spelled before the call, which may change its arguments.
        self._steps = [_spell(getattr(function, "__name__", "call"), args, keywords)]
        self._error: Exception | None = None
        try:
            self._value = function(*args, **keywords)
        except Exception as error:
            self._error = error
        if isinstance(function, _Method):
            self._steps = list(function.steps)

    @property
    def value(self) -> Any:
        if self._error is not None:
            raise self._mismatch(f"raised {_show(self._error)}")
        return self._value

    def returns(self, expected: object, *, within: float = 0.0) -> None:
        if not same(self.value, expected, within=within):
            raise self._mismatch(f"returned {_show(self._value)}, expected {_show(expected)}")

    def satisfies(self, holds: Callable[[Any], object], expected: str) -> None:
        if not holds(self.value):
            raise self._mismatch(f"returned {_show(self._value)}, expected {expected}")

    def raises(self, kind: type[Exception] | tuple[type[Exception], ...]) -> Exception:
        if isinstance(self._error, kind):
            return self._error
        names = " or ".join(each.__name__ for each in (kind if isinstance(kind, tuple) else (kind,)))
        ending = f"returned {_show(self._value)}" if self._error is None else f"raised {_show(self._error)}"
        raise self._mismatch(f"{ending}, expected {names}")

    def _mismatch(self, ending: str) -> Mismatch:
        steps = self._steps
        if len(steps) > _MOST_STEPS_SHOWN:
            steps = [steps[0], "...", *steps[2 - _MOST_STEPS_SHOWN :]]
        return Mismatch(f"{'; '.join(steps)} {ending}")


def call(function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Call:
    return Call(function, args, keywords)


def equal(actual: object, expected: object, what: str, *, within: float = 0.0) -> None:
    """For a value that no single call returns, such as an attribute, or an argument after the call."""
    if not same(actual, expected, within=within):
        raise Mismatch(f"{what} is {_show(actual)}, expected {_show(expected)}")


def same(actual: Any, expected: Any, *, within: float = 0.0) -> bool:
    """Equality that an object cannot talk its way into. A subclass, such as a named tuple, stands for its base."""
    if expected is None:
        return actual is None
    for kind in _SCALARS:
        if isinstance(expected, kind):
            return isinstance(actual, kind) and kind.__eq__(expected, actual) is True
    if isinstance(expected, int | float):
        if isinstance(actual, bool) or not isinstance(actual, int | float):
            return False
        plain = int.__int__(actual) if isinstance(actual, int) else float.__float__(actual)
        return plain == expected or (within > 0 and math.isclose(plain, expected, rel_tol=within, abs_tol=within))
    if isinstance(expected, list | tuple):
        is_alike = isinstance(actual, list if isinstance(expected, list) else tuple) and len(actual) == len(expected)
        return is_alike and all(same(a, b, within=within) for a, b in zip(actual, expected, strict=True))
    if isinstance(expected, dict):
        is_alike = isinstance(actual, dict) and set(actual) == set(expected)
        return is_alike and all(same(actual[key], value, within=within) for key, value in expected.items())
    if isinstance(expected, set | frozenset):
        return isinstance(actual, set | frozenset) and set(actual) == expected
    return isinstance(actual, type(expected)) and bool(expected == actual)


def smallest_first(cases: Iterable[T]) -> list[T]:
    """So that the first case to fail is a small one."""
    return sorted(cases, key=lambda case: len(repr(case)))


def recorded(make: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
    """Makes an object whose method calls are remembered, so that a counterexample shows the steps that led to it."""
    steps = [_spell(getattr(make, "__name__", "make"), args, keywords)]
    return _Recorded(call(make, *args, **keywords).value, steps)


def run_cli(module: str, *args: object, stdin: str = "") -> subprocess.CompletedProcess[str]:
    """`python -m module args`, in a process of its own."""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "PYTHONUTF8": "1"}
    command = [sys.executable, "-m", module, *map(str, args)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", env=environment)


class _Method:
    def __init__(self, name: str, method: Callable[..., Any], steps: list[str]) -> None:
        self.__name__ = name
        self.steps = steps
        self._method = method

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        self.steps.append(_spell(self.__name__, args, keywords))
        return self._method(*args, **keywords)


class _Recorded:
    def __init__(self, target: object, steps: list[str]) -> None:
        self.unrecorded = target
        self._steps = steps

    def __getattr__(self, name: str) -> Any:
        value = getattr(self.unrecorded, name)
        return _Method(name, value, self._steps) if callable(value) else value


def _spell(name: str, args: tuple[Any, ...], keywords: Mapping[str, Any]) -> str:
    return f"{name}({', '.join([*map(_show, args), *(f'{key}={_show(value)}' for key, value in keywords.items())])})"


def _show(value: object) -> str:
    text = repr(value)
    if " at 0x" in text:  # An address would make two grades of one submission differ.
        import re

        text = re.sub(r" at 0x[0-9a-fA-F]+", "", text)
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "..."
