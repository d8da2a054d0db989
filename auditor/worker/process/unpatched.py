"""`os`, `os.path` and the built-ins as they were at the start, for our code that runs while a test has patched them.

A module takes the built-ins with `__builtins__ = BUILTINS`, above its functions.
"""

from __future__ import annotations

import builtins
import genericpath
import os as shared_os
from types import FunctionType, SimpleNamespace
from typing import TYPE_CHECKING, Any

__all__ = ["BUILTINS", "os"]

BUILTINS: Any = dict(vars(builtins))


def _copy_of_os() -> SimpleNamespace:
    """The functions of `os.path` call each other and `os`, so they get globals of their own."""
    copy = SimpleNamespace(**vars(shared_os))
    names: dict[str, Any] = {**vars(genericpath), **vars(shared_os.path), "os": copy, "__builtins__": BUILTINS}
    for name, function in names.items():
        if type(function) is FunctionType and function.__module__ in ("genericpath", shared_os.path.__name__):
            names[name] = FunctionType(function.__code__, names, name, function.__defaults__, function.__closure__)
            names[name].__kwdefaults__ = function.__kwdefaults__
    copy.path = SimpleNamespace(**names)
    return copy


if TYPE_CHECKING:
    import os
else:
    os = _copy_of_os()
