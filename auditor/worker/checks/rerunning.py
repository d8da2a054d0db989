"""A base for probes that run chosen tests themselves, in any order and any number of times."""

from __future__ import annotations

import copy
from collections.abc import Container, Iterator, Sequence
from typing import Any

import pytest

from ..driver import identity, internals
from ..driver.lean import LeanRunner
from ..protocol import EventLog
from ..protocol.events import Found, Trying, Worked
from ..protocol.orders import RerunOrder, Setup
from .outcomes import OutcomeWatch


class Rerunner(OutcomeWatch):
    def __init__(self, setup: Setup, log: EventLog, indexes: dict[int, int], order: RerunOrder) -> None:
        super().__init__()
        self.setup = setup
        self.log = log
        self._chosen = order["tests"]
        self.items: dict[int, pytest.Item] = {}
        self._rewinders: dict[int, Any] = {}

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        session.config.option.tbstyle = "no"

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.items = identity.find(self._chosen, session.items)
        self.log.emit(Found(list(self.items)))
        self.work(session)
        self.log.emit(Worked())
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
            self.log.emit(Trying(index))
            after = None if following is None else self.items[following]
            if after is item:  # Its own fixtures end. Wider ones, such as a server, may not bear a second start.
                after = copy.copy(item)
            if lean and index in unwatched and lean.accepts(item):
                lean.run(item, after, lambda: False)
                continue
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=after)
            yield index
