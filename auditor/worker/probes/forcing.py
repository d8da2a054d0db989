"""Makes each check fail that something stands ready to catch, and says how the test then ends."""

from __future__ import annotations

from typing import Any

import pytest

from ..events import Events
from ..protocol import Setup
from .recorder import Recorder
from .rerunning import Rerunner


class Probe(Rerunner):
    def __init__(self, setup: Setup, events: Events, indexes: dict[int, int], options: dict[str, Any]) -> None:
        super().__init__(setup, events, indexes, options)
        self._recorder = Recorder(setup, force=True)

    def work(self, session: pytest.Session) -> None:
        self._recorder.reset()
        for index in self.run_each(list(self.items)):
            for file, site in (self._recorder.sites[number] for number in self._recorder.forced[:1]):
                self.events.emit("forced", index=index, outcome=self.outcome, file=file, line=site.line)
            self._recorder.reset()
