"""Makes each check fail that something stands ready to catch, and says how the test then ends."""

from __future__ import annotations

import pytest

from ..protocol import EventLog
from ..protocol.events import Forced
from ..protocol.orders import RerunOrder, Setup
from .recorder import Recorder
from .rerunning import Rerunner


class Probe(Rerunner):
    def __init__(self, setup: Setup, log: EventLog, indexes: dict[int, int], order: RerunOrder) -> None:
        super().__init__(setup, log, indexes, order)
        self._recorder = Recorder(setup, force=True)

    def work(self, session: pytest.Session) -> None:
        self._recorder.reset()
        for index in self.run_each(list(self.items)):
            for file, site in (self._recorder.sites[number] for number in self._recorder.forced[:1]):
                self.log.emit(Forced(index, self.outcome, file, site.line))
            self._recorder.reset()
