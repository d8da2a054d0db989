"""A base for probes that run chosen tests themselves, in any order and any number of times."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from typing import Any

import pytest

from .. import identity, internals
from ..events import Events
from ..lean import LeanRunner
from ..narrowing import Narrowing
from ..protocol import Setup
from .outcomes import OutcomeWatch


class Rerunner(OutcomeWatch):
    """The option `tests` holds the baseline's index, the group and the place in the group of each test."""

    def __init__(self, setup: Setup, events: Events, indexes: dict[int, int], options: dict[str, Any]) -> None:
        super().__init__()
        self.setup = setup
        self.events = events
        self.options = options
        self.items: dict[int, pytest.Item] = {}
        self._rewinders: dict[int, Any] = {}

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        session.config.option.tbstyle = "no"
        if self.options.get("narrow"):
            session.config.pluginmanager.register(Narrowing(group for _, group, _ in self.options["tests"]))

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        found = dict(zip(identity.places(session.items), session.items, strict=True))
        wanted = ((index, (group, nth)) for index, group, nth in self.options["tests"])
        self.items = {index: found[place] for index, place in wanted if place in found}
        self.events.emit("found", indexes=list(self.items))
        self.work(session)
        self.events.emit("worked")
        return True

    def work(self, session: pytest.Session) -> None:
        raise NotImplementedError

    def run_each(self, indexes: Sequence[int], unwatched: Container[int] = ()) -> Iterator[int]:
        """Yields each index once its test has run. Every fixture is torn down by the end.

        `unwatched` tests run only for what they leave behind, in the quickest way.
        """
        lean = LeanRunner(self.items[min(self.items)].config) if unwatched and self.items else None
        present = [index for index in indexes if index in self.items]
        for index, following in zip(present, [*present[1:], None], strict=False):
            item = self.items[index]
            if index in self._rewinders:
                self._rewinders[index]()
            else:
                self._rewinders[index] = internals.rewinder(item)
            self.reports, self.error = [], None
            self.events.emit("trying", index=index)
            after = None if following is None or following == index else self.items[following]
            if lean and index in unwatched and lean.accepts(item):
                lean.run(item, after, lambda: False)
                continue
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=after)
            yield index
