"""Loading the suite's files so that each check reports when it runs, or fails on demand."""

from __future__ import annotations

import ast
import builtins
import sys
import threading
import warnings
from types import CodeType, FrameType

import pytest

from ..driver import internals
from ..process import paths
from ..process.hearing import untraced
from ..process.loading import import_with
from ..protocol.orders import Setup
from .sites import RECORDER, Instrumenter, Site

_frame, _thread, _handled = sys._getframe, threading.get_ident, sys.exc_info  # Held here because tests patch them.


class Recorder:
    def __init__(self, setup: Setup, *, force: bool = False) -> None:
        self.sites: list[tuple[str, Site]] = []
        self.executed: dict[int, bool] = {}  # by site, whether something stood ready to catch its failure each time
        self.forced: list[int] = []
        self.files: dict[str, Instrumenter] = {}  # by absolute path
        self._force = force
        self._relative = {paths.absolute(setup, path): path for path in setup["test_files"]}
        self._codes: dict[str, CodeType | None] = {}
        self._defined: set[str] = set()
        self._main_thread = _thread()
        setattr(builtins, RECORDER, self._check)
        internals.compile_tests_with(self._compile)
        import_with(self._compile)

    def reset(self) -> None:
        self.executed, self.forced = {}, []

    def _compile(self, path: str) -> CodeType | None:
        """None leaves the file to its usual loader, which also reports what is wrong with it."""
        if path in self._relative and path not in self._codes:
            self._codes[path] = None
            instrumenter = Instrumenter(self._relative[path], self.sites)
            try:
                with open(path, "rb") as stream, warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    tree = ast.parse(source := stream.read(), path)
                    untraced(lambda: instrumenter.instrument(tree, source))
                    self._codes[path] = compile(tree, path, "exec", dont_inherit=True)
            except (OSError, SyntaxError, ValueError, RecursionError):
                return None
            self.files[path] = instrumenter
            self._defined |= instrumenter.defined
        return self._codes.get(path)

    def _check(self, number: int) -> None:
        if self.executed.get(number) is False and not self._force:
            return
        site = self.sites[number][1]
        if site.callee in self._defined and self._is_the_suites_own(site.callee, _frame(1)):
            return
        is_guarded = site.raises is not None and self._is_guarded(_frame(1))
        self.executed[number] = is_guarded
        is_fallback = bool(self.forced) and _handled()[1] is not None
        if self._force and site.kind == "real" and (is_guarded or is_fallback):
            self.forced.append(number)
            raise (pytest.fail.Exception if site.raises == "fail" else AssertionError)("audit made this check fail")

    def _is_the_suites_own(self, name: str, frame: FrameType) -> bool:
        """A protocol or a stub may define `assertEqual` too, while the test gets unittest's."""
        method = getattr(type(frame.f_locals.get("self")), name, None)
        code = getattr(method or frame.f_globals.get(name), "__code__", None)
        return code is None or code.co_filename in self.files

    def _is_guarded(self, frame: FrameType | None) -> bool:
        is_guarded = _thread() != self._main_thread
        while frame:
            if file := self.files.get(frame.f_code.co_filename):
                line = frame.f_lineno
                if any(line in lines for lines in file.expecting):
                    return False
                is_guarded = is_guarded or any(line in lines for lines in file.guarded)
            frame = frame.f_back
        return is_guarded
