"""The traced baseline: what each test executes, and what it leaves for later tests."""

from __future__ import annotations

import linecache
import os
import random
import re
import sys
import threading
from collections import defaultdict
from collections.abc import Generator, Iterable
from typing import Any

import pytest

from . import forking, identity, internals, paths
from .collecting import CollectionWatch
from .constants import ConstantWatch
from .effects import Effects, on_new_thread
from .events import Events
from .measuring import Measurement
from .protocol import AFTER_TESTS, Setup, Stage
from .snapshot import Snapshot
from .state import SharedState
from .untraced import untraced

_SESSION_HOOKS = ("pytest_runtestloop", "pytest_sessionfinish", "pytest_terminal_summary", "pytest_unconfigure")
_get_random_state = random.getstate  # Held here because tests patch it.


class Tracer:
    def __init__(self, setup: Setup, events: Events, indexes: dict[int, int]) -> None:
        self._setup = setup
        self._events = events
        self._indexes = indexes
        self._measurement = Measurement(setup)
        self._measurement.follow_children()
        self._effects = Effects(setup)
        self._constants = ConstantWatch(setup, self._switch)
        self._collection = CollectionWatch(setup, self._effects, self._switch)
        self.plugins = [self, self._collection]
        # By file and line of a function: the contexts that looked at its defaults, as `inspect.signature` does.
        self._signature_users: dict[str, dict[int, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
        self._effects.on_defaults_used = self._note_signature_user
        self._modules_before = set(sys.modules)
        self._untouched_until: Stage = "start"
        self._fixture_numbers: dict[int, int] = {}
        self._fixture_values: dict[int, Snapshot] = {}
        self._fixtures_of_test: set[int] = set()
        self._started_threads = False
        self._random_state = _get_random_state()
        on_new_thread(lambda: setattr(self, "_started_threads", True))

    def _note_signature_user(self, path: str, line: int) -> None:
        self._signature_users[path][line][self._constants.context] = None

    def note_stage(self, stage: Stage) -> None:
        """A process can be parked for import-time mutants only while it holds nothing of the project."""
        if stage != "collected" and not paths.has_imported_project(self._setup):
            self._untouched_until = stage

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        self._state = untraced(lambda: SharedState(self._setup, map(identity.parameters, session.items)))
        self._state.change()
        self._effects.changed_files()
        self._effects.changed_tree()
        self._events.emit(
            "imported",
            untouched_until=self._untouched_until,
            spawned=self._effects.spawned or bool(self._effects.children),
            reads=sorted(self._effects.read_sources),
            incomplete=self._measurement.was_displaced(),
            acting_files=self._collection.acting_files(session.config),
            leaking=sorted(self._collection.leaking),
            judges_session=self._has_session_hooks(session.config),
        )
        try:
            return (yield)
        finally:
            self._switch(AFTER_TESTS)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        index = self._indexes[id(item)]
        busy = threading.active_count() > 1
        untraced(lambda: self._begin(index))
        try:
            return (yield)
        finally:
            incomplete = self._measurement.was_displaced()
            untraced(lambda: self._report(index, item, incomplete=incomplete, threaded=busy))

    def _begin(self, index: int) -> None:
        self._switch(str(index))
        self._effects.spawned = forking.has_children()  # A server started earlier may be running the code.
        self._effects.children = 0
        self._started_threads = False
        self._random_state = _get_random_state()
        self._effects.read_sources.clear()
        self._fixtures_of_test = set()
        for path in [path for path in linecache.cache if paths.is_within(path, self._setup["root"])]:
            del linecache.cache[path]  # Or only the first test to look at a source would be seen to.

    def _report(self, index: int, item: pytest.Item, **doubts: bool) -> None:
        self._note_fixtures(internals.fixture_definitions(item).values())
        changes = {self._state.change(str(item.path)), *(value.change() for value in self._fixture_values.values())}
        wrote = self._effects.changed_files(in_test_folders=bool(self._fixtures_of_test))
        if wrote or ((self._effects.spawned or self._effects.children) and self._effects.changed_tree()):
            changes.add("state")
        changes.discard("none")
        self._events.emit(
            "traced",
            index=index,
            file=str(item.path),
            leaves="state" if len(changes) > 1 else next(iter(changes), "none"),
            spawned=self._effects.spawned,
            children=self._effects.children,
            started_threads=self._started_threads,
            draws=self._random_state != _get_random_state() and not item.config.getoption("randomly_reset_seed", False),
            reads=sorted(self._effects.read_sources),
            fixtures=sorted(self._fixtures_of_test),
            **doubts,
        )

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, object, object]:
        try:
            return (yield)
        finally:
            if internals.is_shared_fixture(fixturedef, getattr(request, "cls", None)):
                number = self._fixture_numbers.setdefault(id(fixturedef), len(self._fixture_numbers))
                self._fixtures_of_test.add(number)
                self._fixture_values[number] = Snapshot(self._setup["root"], [internals.fixture_value(fixturedef)])

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        self._note_fixtures(internals.fixtures_in_use(item))

    def _note_fixtures(self, definitions: Iterable[object]) -> None:
        numbers = (self._fixture_numbers.get(id(definition)) for definition in definitions)
        self._fixtures_of_test.update(number for number in numbers if number is not None)

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        number = self._fixture_numbers.get(id(fixturedef))
        if number is not None and self._fixture_values.pop(number, None) is not None:
            self._fixtures_of_test.add(number)

    def finish(self) -> None:
        modules = {name: paths.module_file(module) for name, module in list(sys.modules.items())}
        standard = [
            name
            for name, file in modules.items()
            if name not in self._modules_before
            and name.split(".")[0] in sys.stdlib_module_names
            and not paths.is_within(file or "", self._setup["root"])
        ]
        patterns = [key[1:] for key in getattr(re, "_cache", {}) if key[0] is str]
        originals = {
            paths.absolute({**self._setup, "root": self._setup["original_root"]}, p) for p in self._setup["sources"]
        }
        files, constants = self._measurement.finish(), self._constants.findings()
        for path, by_line in constants.items():
            for line, constant in by_line.items():
                children = self._measurement.unread_in_children.get((path, line), {})
                constant["unmoved"] = [
                    int(test) for test, is_unread in children.items() if is_unread and test.isdigit()
                ]
        self._events.emit(
            "trace",
            files=files,
            constants=constants,
            tables=self._constants.table_findings(),
            signature_users=self._signature_users,
            measured_children=self._measurement.measured_children,
            preload={"modules": standard, "patterns": patterns},
            outside_files=self._outside_files(modules.values()) if self._setup["record_calls"] else [],
            uses_network=self._effects.uses_network,
            hidden_state=not hasattr(self, "_state") or self._state.is_partial,
            reached_outside=self._effects.reached_outside,
            imported_originals=sorted(originals & set(modules.values())),
        )

    def _outside_files(self, module_files: Iterable[str | None]) -> list[str]:
        """What the run depended on outside the copy. A folder on the path changes whenever a package is installed."""
        used = {*filter(None, module_files), *map(os.path.abspath, sys.path), *self._effects.read_files}
        scratch = os.path.dirname(os.path.dirname(self._setup["temp"]))
        return sorted(path for path in used if not paths.is_within(path, scratch))

    def _switch(self, context: str) -> None:
        self._measurement.switch(context)
        self._constants.context = context

    def _has_session_hooks(self, config: pytest.Config) -> bool:
        hooks = (hook for name in _SESSION_HOOKS for hook in getattr(config.hook, name).get_hookimpls())
        files = (getattr(getattr(hook.function, "__code__", None), "co_filename", "") for hook in hooks)
        return any(paths.is_within(file, self._setup["root"]) for file in files)
