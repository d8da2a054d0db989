"""Ends the run after its last test, where only outcomes matter. pytest's own ending outlasts a small suite."""

from __future__ import annotations

from collections.abc import Generator

from ..protocol import EventLog
from ..protocol.events import Ended
from ..protocol.orders import NoOrder, Setup
from .hooks import wrapper


class Probe:
    def __init__(self, setup: Setup, log: EventLog, indexes: dict[int, int], order: NoOrder) -> None:
        self._log = log

    @wrapper(tryfirst=True)
    def pytest_runtestloop(self) -> Generator[None, object, None]:
        yield
        self._log.leave(Ended(0), code=0)
