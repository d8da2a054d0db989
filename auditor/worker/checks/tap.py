"""Stands before the subject in a sabotaged copy, also in the Python processes that tests start."""

from __future__ import annotations

import contextlib
import functools
import inspect
import os
import sys
import threading
from collections.abc import Callable, Iterator
from types import FrameType, FunctionType
from typing import Any

from .spelling import spell
from .wrong_values import wrong

WAY_VARIABLE = "_AUDIT_WAY"
CALLS_VARIABLE = "_AUDIT_CALLS"  # names a file that a child process makes when it calls the subject
DRIFTING = "drifting"  # wrong in another way at each call
SKIPPED = "emptied"  # in this way, a function that is called for its effect is not run at all

_MOST_LOGGED_CALLS = 200
_MOST_CALLS = 300_000  # in one test; a wrong value may keep it looping


class Tap:
    def __init__(self) -> None:
        self.way = os.environ.get(WAY_VARIABLE, "")
        self.calls_file = os.environ.get(CALLS_VARIABLE, "")
        self.worker = 0  # the id of the process that runs pytest
        self.sources: set[str] | None = None
        self.count = 0
        self.log: list[str | None] = []  # each call with its true result, where they are plain data
        self._drift = 0
        self._inside = threading.local()
        self._procedures: set[object] = set()

    def take(self) -> tuple[int, list[str | None]]:
        taken = self.count, self.log
        self.count, self.log = 0, []
        return taken

    def wrap(self, function: Any) -> Any:
        """Leaves alone what a function could not stand in for, such as a property or a command object."""
        if not isinstance(function, FunctionType | functools.partial) and not hasattr(function, "cache_clear"):
            return function
        return self._tapped(function)

    def wrap_value(self, value: Any) -> Any:
        """What a public name is bound to. Any callable will do as the subject, however it was made."""
        wrapped = self.wrap(value)
        if wrapped is value and callable(value) and not isinstance(value, type):
            return _CallableObject(value, self._tapped(functools.partial(value)))
        return wrapped

    def _tapped(self, function: Any) -> Callable[..., Any]:
        def tapped(*args: Any, **keywords: Any) -> Any:
            if self._is_passive():
                return function(*args, **keywords)
            with self._call(function, args, keywords) as call:
                call.result = None if call.is_skipped else function(*args, **keywords)
            return call.result

        async def tapped_async(*args: Any, **keywords: Any) -> Any:
            if self._is_passive():
                return await function(*args, **keywords)
            with self._call(function, args, keywords) as call:
                self._inside.call = False  # Other tasks run in this thread meanwhile.
                call.result = None if call.is_skipped else await function(*args, **keywords)
            return call.result

        stand_in: Callable[..., Any] = tapped_async if inspect.iscoroutinefunction(function) else tapped
        for name in ("cache_clear", "cache_info"):
            if hasattr(function, name):
                setattr(stand_in, name, getattr(function, name))
        return functools.wraps(function)(stand_in)

    def _is_passive(self) -> bool:
        """Only the outermost call goes wrong, and none that a source module makes as it is imported."""
        if not self.way or getattr(self._inside, "call", False):
            return True
        frame: FrameType | None = sys._getframe(2)
        while frame and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        if not frame or frame.f_globals.get("__name__") == "__main__":
            return False
        return self.sources is None or frame.f_code.co_filename in self.sources

    @contextlib.contextmanager
    def _call(self, function: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> Iterator[_Call]:
        self._count()
        is_logged = self.count <= _MOST_LOGGED_CALLS
        given = spell((getattr(function, "__qualname__", ""), args, keywords)) if is_logged else None
        call = _Call(is_skipped=self.way == SKIPPED and function in self._procedures)
        self._inside.call = True
        try:
            try:
                yield call
            except Exception:
                call.result = None  # For a call that should raise, any value is wrong.
            else:
                if call.result is None:
                    self._procedures.add(function)
            result = spell(call.result)
            if is_logged or self.count == _MOST_LOGGED_CALLS + 1:
                self.log.append(given and result and f"{given} -> {result}")
            with contextlib.suppress(Exception):  # A value that resists change stays right.
                call.result = self._spoil(call.result, (*args, *keywords.values()))
        finally:
            self._inside.call = False

    def _spoil(self, value: Any, arguments: tuple[Any, ...]) -> Any:
        if value is None and self.way == "inverted":
            return 0
        if self.way != DRIFTING:
            return wrong(value, self.way, arguments)
        self._drift += 1
        return wrong(value, "raised", arguments) if self._drift % 2 else value

    def _count(self) -> None:
        self.count += 1
        if self.count > _MOST_CALLS:
            raise RuntimeError("audit stopped a test that keeps calling")
        if os.getpid() != self.worker and self.calls_file:
            with contextlib.suppress(OSError):
                os.close(os.open(self.calls_file, os.O_CREAT | os.O_WRONLY))


class _CallableObject:
    def __init__(self, real: object, call: Callable[..., Any]) -> None:
        self._real, self._call = real, call

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self._call(*args, **keywords)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)


class _Call:
    def __init__(self, *, is_skipped: bool) -> None:
        self.is_skipped = is_skipped
        self.result: Any = None


TAP = Tap()
