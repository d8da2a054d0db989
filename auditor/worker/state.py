"""Noticing when a test changes something in memory that a later test could see."""

from __future__ import annotations

import contextlib
import gc
import os
import random
import sys
import threading
import types
from collections.abc import Iterable

from .paths import absolute, is_within, module_file
from .protocol import CONTEXT_VARIABLE, Setup
from .snapshot import ATOMS, DEFINITIONS, MOST_OBJECTS, Change, Snapshot, are_same, home_of

_PER_TEST_VARIABLES = [name for text in ("PYTEST_CURRENT_TEST", CONTEXT_VARIABLE) for name in (text, text.encode())]


class SharedState:
    """The project's modules, the parameters of its tests, and the settings of the process."""

    def __init__(self, setup: Setup, parameters: Iterable[object]) -> None:
        self._setup = setup
        self._module_count = len(sys.modules)
        self._modules = self._project_modules()
        shared = _shared_between(parameters)
        self._snapshot = Snapshot(setup["root"], [*self._modules, *shared])
        lone_files = {absolute(setup, path) for path in setup["lone_test_files"]}
        lone = {file: module for module in self._modules if (file := module_file(module) or "") in lone_files}
        shared += [module for module in self._modules if lone.get(module_file(module) or "") is not module]
        self._snapshot.divide(lone, shared)
        self._settings = process_settings(self._setup)

    @property
    def is_partial(self) -> bool:
        return self._snapshot.is_partial

    def holders(self, thing: object) -> list[object]:
        """None among them stands for one that is not known."""
        return self._snapshot.holders(thing)

    def change(self, test_file: str | None = None) -> Change:
        try:
            change = self._snapshot.change(test_file)
        except RuntimeError:  # Another thread is changing a container at this moment.
            change = "state"
        if len(sys.modules) != self._module_count:
            self._module_count, modules = len(sys.modules), self._project_modules()
            if not are_same(modules, self._modules):
                known = set(map(id, self._modules))
                self._modules, change = modules, "state"
                self._snapshot.include(modules)
                self._snapshot.divide({}, (module for module in modules if id(module) not in known))
        before, self._settings = self._settings, process_settings(self._setup)
        return change if before == self._settings else "state"

    def _project_modules(self) -> list[object]:
        root = self._setup["root"]
        return [module for module in list(sys.modules.values()) if is_within(module_file(module) or "", root)]


def process_settings(setup: Setup) -> list[object]:
    settings: list[object] = [list(sys.path), sys.getrecursionlimit(), threading.active_count()]
    settings += [len(sys.meta_path), sorted(name for name in vars(sys.modules["builtins"]) if name[0] != "_")]
    settings.append(dict(getattr(os.environ, "_data", os.environ)) | dict.fromkeys(_PER_TEST_VARIABLES))
    with contextlib.suppress(OSError):
        settings.append(os.getcwd())
    if setup["watch_random"]:
        settings.append(random.getstate())
    if decimal := sys.modules.get("_decimal"):
        context = decimal.getcontext()
        if (context.prec, context.rounding) != (decimal.DefaultContext.prec, decimal.DefaultContext.rounding):
            settings.append((context.prec, context.rounding))
    chosen = getattr(sys.modules.get("tempfile"), "tempdir", None)  # The rest of that module is random names.
    settings.append(chosen or setup["temp"])
    if logging := sys.modules.get("logging"):
        loggers = [logging.root, *logging.root.manager.loggerDict.values()]
        set_up = [log for log in loggers if getattr(log, "level", 0) or not getattr(log, "propagate", True)]
        set_up += [log for log in loggers[1:] if getattr(log, "handlers", None) or getattr(log, "filters", None)]
        for log in set_up:
            handlers = sum(not home_of(type(handler)).startswith("_pytest.") for handler in log.handlers)
            settings.append((log.name, log.level, log.propagate, handlers, len(log.filters)))
        settings.append(logging.root.manager.disable)
    return settings


def _shared_between(parameters: Iterable[object]) -> list[object]:
    """What the parameters of more than one test lead to. A test may do as it likes with the rest."""
    owners: dict[int, tuple[int, object]] = {}
    shared: dict[int, object] = {}
    for number, own in enumerate(parameters):
        pending = [own]
        while pending and len(owners) <= MOST_OBJECTS:
            thing = pending.pop()
            kind = type(thing)
            if issubclass(kind, ATOMS) and not gc.is_tracked(thing):
                continue
            if issubclass(kind, DEFINITIONS) or owners.get(id(thing), (number,))[0] != number:
                shared[id(thing)] = thing
            elif id(thing) not in owners and kind is not types.FrameType:
                owners[id(thing)] = number, thing
                pending += gc.get_referents(thing)
        shared.update((id(thing), thing) for thing in pending)
    return list(shared.values())
