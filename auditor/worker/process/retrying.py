"""Repeating a call that a signal has cut short while it waited for the keeper.

Without a keeper these calls never wait, so Python does not repeat them. They are wrapped only once somebody handles a
signal.
"""

from __future__ import annotations

import functools
import os
import signal
from collections.abc import Callable
from types import BuiltinFunctionType
from typing import Any

_SUPERVISED = (
    *("mkdir", "rmdir", "remove", "unlink", "rename", "replace", "link", "symlink", "listdir", "scandir"),
    *("chmod", "fchmod", "chown", "utime", "truncate", "kill", "killpg"),
)


def once_signals_are_handled() -> None:
    handle = signal.signal

    @functools.wraps(handle)
    def handle_and_wrap(signalnum: int, handler: Any) -> Any:
        if callable(handler) and signalnum not in (signal.SIGINT, signal.SIGTERM):
            for name in _SUPERVISED:
                if type(original := getattr(os, name)) is BuiltinFunctionType:
                    setattr(os, name, _Retrying(original))
        return handle(signalnum, handler)

    signal.signal = handle_and_wrap


class _Retrying:
    """Like a built-in function, it is pickled by name, and does not become a method in a class."""

    def __init__(self, original: Callable[..., object]) -> None:
        self._original = original
        functools.update_wrapper(self, original)
        self.__module__ = "os"
        for abilities in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if original in abilities:
                abilities.add(self)

    def __call__(self, *arguments: object, **keywords: object) -> object:
        while True:
            try:
                return self._original(*arguments, **keywords)
            except InterruptedError as error:
                if error.__traceback__ and error.__traceback__.tb_next:  # A handler has raised it.
                    raise

    def __reduce__(self) -> str:
        return self._original.__name__
