"""Which source functions a run has entered, found out without slowing it down. A cached verdict depends on them."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

from . import paths
from .protocol import Setup
from .units import nested_code

_TOOL = 4  # a monitoring slot that Python reserves for nobody
# Python 3.11 counts a code object's first calls in a field at this offset.
_WARMUP_OFFSET = 52


class CallRecord:
    """Make it before any of the project is imported."""

    def __init__(self, setup: Setup) -> None:
        self._relative = paths.source_finder(setup)
        self._entered: list[CodeType] = []
        self._loaded: dict[str, list[CodeType]] = {}
        self._has_run: Callable[[CodeType], bool] | None = None
        self._monitoring: Any = getattr(sys, "monitoring", None)
        if self._monitoring:
            self._monitor()
        else:
            self._has_run = _warmup_reader()
            self._keep_loaded_code()

    def entered(self) -> list[tuple[str, str]] | None:
        """Files and qualified names, those called at import among them. None where we cannot tell."""
        if self._monitoring:
            if self._monitoring.get_tool(_TOOL) != __name__:
                return None
            codes = self._entered
        else:
            imported = {self._relative(paths.module_file(module) or "") for module in list(sys.modules.values())}
            if not self._has_run or sys.gettrace() or not imported <= {None, *self._loaded}:
                return None
            codes = [code for loaded in self._loaded.values() for code in loaded if self._has_run(code)]
        return sorted({(self._relative(code.co_filename) or "", code.co_qualname) for code in codes})

    def _monitor(self) -> None:
        monitoring = self._monitoring

        def note(code: CodeType, _offset: int) -> object:
            if self._relative(code.co_filename):
                self._entered.append(code)
            return monitoring.DISABLE

        if monitoring.get_tool(_TOOL) is None:
            monitoring.use_tool_id(_TOOL, __name__)
            monitoring.register_callback(_TOOL, monitoring.events.PY_START, note)
            monitoring.set_events(_TOOL, monitoring.events.PY_START)

    def _keep_loaded_code(self) -> None:
        get_code = SourceFileLoader.get_code

        def get_and_keep(loader: SourceFileLoader, name: str) -> CodeType | None:
            code = get_code(loader, name)
            if code and (path := self._relative(loader.path)):
                self._loaded.setdefault(path, []).extend(nested_code(code))
            return code

        SourceFileLoader.get_code = get_and_keep  # type: ignore[assignment, method-assign]


def _warmup_reader() -> Callable[[CodeType], bool] | None:
    """None unless the counter shows, here and now, that it is what we take it for."""
    try:
        import ctypes
    except ImportError:
        return None
    if sys.implementation.name != "cpython":
        return None

    def count(code: CodeType) -> int:
        return ctypes.c_short.from_address(id(code) + _WARMUP_OFFSET).value

    sample = compile("None", "<sample>", "eval")
    unused = count(sample)
    eval(sample)
    return (lambda code: count(code) != unused) if count(sample) == unused + 1 else None
