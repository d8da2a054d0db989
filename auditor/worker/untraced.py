"""Doing our own work out of coverage's sight, which makes it several times quicker."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

_EVENT = f"{__name__}.work"
_audit, _gettrace = sys.audit, sys.gettrace  # Held here because tests patch them.


def untraced(work: Callable[[], T]) -> T:
    """Python suspends tracing inside an audit hook, and leaves the tracer's own records whole."""
    if not _gettrace():
        return work()
    _listen()
    results: list[T] = []
    _audit(_EVENT, work, results)
    return results[0]


@functools.cache
def _listen() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event == _EVENT:
        arguments[1].append(arguments[0]())
