"""Collects the tests on the unchanged code, and names the mutants that would have changed no value on the way."""

from __future__ import annotations

import ast
import os
import sys
import warnings
from collections import defaultdict
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

import pytest

from ..diagnosing.changes import find_change
from ..diagnosing.infection import Hooks, Watch
from ..events import Events
from ..paths import absolute, has_imported_project, source_finder
from ..protocol import Edit, Setup
from ..units import SourceModule, read_source

_MOST_EVALUATIONS = 2000
_exit = os._exit


class Probe:
    """The option `edits` holds the mutants by id."""

    def __init__(self, setup: Setup, events: Events, indexes: dict[int, int], options: dict[str, Any]) -> None:
        if has_imported_project(setup):
            events.leave("unsure")
        self._events = events
        self._relative = source_finder(setup)
        self._hooks = Hooks()
        self._watches: dict[str, dict[str, Watch]] = defaultdict(dict)  # by file and id
        edits: dict[str, dict[str, Edit]] = defaultdict(dict)
        for id, edit in options["edits"].items():
            edits[edit["file"]][id] = edit
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self._codes = {path: self._instrumented(absolute(setup, path), each) for path, each in edits.items()}
        self._hooks.install()
        get_code = SourceFileLoader.get_code

        def get_watched_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            return self._codes.get(self._relative(loader.path) or "") or get_code(loader, name)

        SourceFileLoader.get_code = get_watched_code  # type: ignore[assignment, method-assign]
        sys.addaudithook(self._hear)

    def _instrumented(self, path: str, edits: dict[str, Edit]) -> CodeType:
        module, watches = SourceModule(path, read_source(path)), {}
        originals: dict[object, ast.Module] = {}
        for id, edit in edits.items():
            if (unit := module.unit(edit)) not in originals:
                originals[unit] = ast.parse(module.source(unit, None))
            change = find_change(originals[unit], ast.parse(module.source(unit, edit)))
            if change and change.is_in_a_body and change.levels():
                watches[id] = self._watches[edit["file"]][id] = Watch(change, _MOST_EVALUATIONS)
        return compile(self._hooks.instrument_file(module.text, watches.values()), path, "exec", dont_inherit=True)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        """A file that also runs from a compilation of somebody else's is out of our sight."""
        path = event == "exec" and self._relative(getattr(arguments[0], "co_filename", ""))
        if path and arguments[0] is not self._codes.get(path):
            self._watches.pop(path, None)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Any:
        infections = {id: watch.infection() for each in self._watches.values() for id, watch in each.items()}
        harmless = [id for id, found in infections.items() if found["visitors"] and not found["suspects"]]
        self._events.emit("harmless", ids=harmless, collected=len(session.items))
        _exit(0)
        yield
