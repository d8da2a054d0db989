"""Finds every global of the sources that is one of a task's public functions or classes, under whatever name."""

from __future__ import annotations

import sys

from ..process import paths
from ..protocol import EventLog
from ..protocol.events import PublicNames
from ..protocol.orders import Setup


class Probe:
    """Only modules that collection imported are searched."""

    def __init__(self, setup: Setup, log: EventLog, indexes: dict[int, int], order: list[str]) -> None:
        self._log = log
        self._public = order
        self._sources = {paths.absolute(setup, path): path for path in setup["sources"]}

    def pytest_collection_finish(self) -> None:
        found = {}
        for entry in self._public:
            module, _, name = entry.partition(":")
            try:
                value = getattr(sys.modules[module], name)
            except Exception:
                continue
            if callable(value):
                found[id(value)] = entry, value
        aliases: dict[str, dict[str, str]] = {}
        for loaded in list(sys.modules.values()):
            if path := self._sources.get(paths.module_file(loaded) or ""):
                aliases[path] = {
                    name: found[id(value)][0] for name, value in vars(loaded).items() if id(value) in found
                }
        self._log.emit(PublicNames(aliases))
