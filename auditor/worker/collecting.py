"""Telling what runs only because one test file is collected, and stays that file's own affair."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Generator
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

import pytest

from . import internals
from .effects import Effects
from .narrowing import acts_at_import
from .paths import absolute, is_within, module_file
from .protocol import BEFORE_TESTS, COLLECTING, Setup
from .snapshot import Snapshot
from .state import process_settings
from .untraced import untraced

_thread = threading.get_ident  # Held here because tests patch it.


class CollectionWatch:
    """A pytest plugin. It gives each test file that no other file names a coverage context of its own."""

    def __init__(self, setup: Setup, effects: Effects, switch: Callable[[str], object]) -> None:
        self.leaking: set[str] = set()  # the contexts that changed something which other files can reach
        self._setup = setup
        self._effects = effects
        self._switch = switch
        self._lone = {absolute(setup, path): path for path in setup["lone_test_files"]}
        self._acting: set[str] = set()
        self._entered: set[str] = set()  # Not all lone files: a conftest.py may be among those.
        self._file: str | None = None
        self._shared = Snapshot(setup["root"])
        self._module_count = 0
        self._imported: set[str] = set()  # the files of the project's modules, as last seen
        self._settings: list[object] = []
        for loader in (SourceFileLoader, internals.TestLoader):
            loader.exec_module = self._following(loader.exec_module)  # type: ignore[method-assign, assignment]

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, object, object]:
        if not isinstance(collector, pytest.Module):
            return (yield)
        if is_acting := acts_at_import(collector.path):
            self._acting.add(str(collector.path))
        if is_acting or str(collector.path) not in self._lone:
            return (yield)
        self._enter(str(collector.path))
        self._entered.add(str(collector.path))
        try:
            return (yield)
        finally:
            self._leave()

    def acting_files(self, config: pytest.Config) -> list[str]:
        """Those whose import may change what any test sees. "" stands for one outside the project."""
        plugins = (module_file(plugin) or "" for plugin in config.pluginmanager.get_plugins())
        files, root = {*self._acting, *(file for file in plugins if file.endswith("conftest.py"))}, self._setup["root"]
        return sorted(os.path.relpath(f, root).replace(os.sep, "/") if is_within(f, root) else "" for f in files)

    def _following(self, execute: Callable[[Any, ModuleType], None]) -> Callable[[Any, ModuleType], None]:
        """Another module of the project is imported for everybody, whoever comes first."""
        root, thread = self._setup["root"], _thread()

        def exec_module(loader: Any, module: ModuleType) -> None:
            importer, file = self._file, module_file(module) or ""
            if importer is None or file == importer or not is_within(file, root) or _thread() != thread:
                return execute(loader, module)
            self._imported.add(file)
            self._leave()
            try:
                return execute(loader, module)
            finally:
                self._enter(importer)

        # A warning at import names the first caller that is not of the import machinery.
        exec_module.__code__ = exec_module.__code__.replace(co_filename="<frozen importlib._bootstrap>")
        return exec_module

    def _enter(self, file: str) -> None:
        untraced(self._has_changed)
        self._file = file
        self._switch(COLLECTING + self._lone[file])

    def _leave(self) -> None:
        context, self._file = COLLECTING + self._lone[self._file or ""], None
        if untraced(self._has_changed):
            self.leaking.add(context)
        self._switch(BEFORE_TESTS)

    def _has_changed(self) -> bool:
        try:
            has_changed = self._shared.change() != "none"
        except RuntimeError:  # Another thread is changing a container at this moment.
            has_changed = True
        if len(sys.modules) != self._module_count:
            self._module_count, root = len(sys.modules), self._setup["root"]
            files = [(module_file(module) or "", module) for module in list(sys.modules.values())]
            shared = [(file, module) for file, module in files if is_within(file, root) and file not in self._entered]
            self._shared.include(module for _, module in shared)
            # What ran in an import that we did not follow has been taken for the test file's own.
            has_changed |= not self._imported.issuperset(file for file, _ in shared)
            self._imported.update(file for file, _ in shared)
        before, self._settings = self._settings, process_settings(self._setup)
        return has_changed | self._effects.changed_files() | (before != self._settings) | self._shared.is_partial
