"""Which tests call each of a module's functions, where a decorator has given many of them the same lines."""

from __future__ import annotations

import contextlib
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from types import FrameType, FunctionType, ModuleType
from typing import Any

from .events import Events


class CallerWatch:
    def __init__(self, events: Events, modules: Iterable[ModuleType]) -> None:
        self._events = events
        self._position = 0
        self._unseen: dict[int, set[str]] = {}
        names: dict[FunctionType, set[str]] = defaultdict(set)
        for module in modules:
            for name, value in list(vars(module).items()):
                for function in _functions_within(value):
                    names[function].add(name)
        for function in names:
            function.__code__ = function.__code__.replace()  # A frame shows its code, but not its function.
        self._names = {id(function.__code__): found for function, found in names.items()}

    def before(self, position: int) -> None:
        self._position, self._unseen = position, self._names.copy()
        sys.settrace(self._note)

    def _note(self, frame: FrameType, _event: str, _value: object) -> None:
        if names := self._unseen.pop(id(frame.f_code), None):
            self._events.emit("called", position=self._position, names=sorted(names))


def _functions_within(value: object) -> Iterator[FunctionType]:
    pending: list[Any] = [value]
    seen = set()
    while pending:
        thing = pending.pop()
        if type(thing) is tuple:
            pending += thing
        elif type(thing) is FunctionType and thing not in seen:
            seen.add(thing)
            yield thing
            pending += [thing.__defaults__, *(thing.__kwdefaults__ or {}).values(), *vars(thing).values()]
            for cell in thing.__closure__ or ():
                with contextlib.suppress(ValueError):  # It is empty.
                    pending.append(cell.cell_contents)
