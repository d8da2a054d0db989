"""Records what the tests do with the public API, and then searches from there for a witness of each mutant."""

from __future__ import annotations

import math
import os
import sys
import time
from collections.abc import Generator

import pytest

from ..driver.hooks import wrapper
from ..inject.units import read_source
from ..process import paths
from ..process.forks import Fault, in_forks
from ..protocol import EventLog
from ..protocol.events import Lost, Searched, Searching, Unwitnessed, Witnessed
from ..protocol.orders import SearchOrder, Setup
from .campaign import Campaign
from .recording import Recorder
from .surface import Surface
from .tapping import tapped
from .worlds import CodeFinder, module_names

_exit = os._exit


class Probe:
    def __init__(self, setup: Setup, log: EventLog, indexes: dict[int, int], order: SearchOrder) -> None:
        self._setup = setup
        self._log = log
        self._order = order
        test_files = {paths.absolute(setup, path) for path in setup["test_files"]}
        self._recorder = Recorder(test_files)
        self._finder = CodeFinder(test_files.__contains__, lambda file: tapped(read_source(file), file))
        self._last_pulse = 0.0

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        sys.meta_path.insert(0, self._finder)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        self._recorder.surface = Surface(module_names(self._setup).values())

    def pytest_runtest_logstart(self) -> None:
        self._recorder.end_test()

    @wrapper()
    def pytest_runtestloop(self) -> Generator[None, object, object]:
        try:
            return (yield)
        finally:  # Tests that fail or stop the session under our taps have still shown their inputs.
            try:
                self._search()
            except Exception:
                self._log.fault()
            _exit(0)

    def _search(self) -> None:
        recorder = self._recorder
        recorder.end_test()
        for module in recorder.surface.modules if recorder.surface else ():
            recorder.follow_examples(module)
        recorder.surface = None
        sys.meta_path.remove(self._finder)
        # Where an input crashes the exploration, the hunts go without it: each of those has a fork of its own.
        for work in (self._order["explore"], 0):
            [(_, ending)] = in_forks(self._run_campaign, [work], 1, math.inf)
            if isinstance(ending, Fault):
                raise ending
            if ending:
                self._log.emit(Searched())
                return

    def _run_campaign(self, work: int) -> bool:
        self._log.claim()
        campaign = Campaign(self._setup, self._order["targets"], self._pulse)
        campaign.explore(self._recorder.programs.values(), work)
        for _, reports in campaign.hunt(self._order["effort"], self._order["jobs"]):
            if isinstance(reports, list):
                for report in reports:
                    self._log.emit(Witnessed(**report) if "test" in report else Unwitnessed(**report))
            else:
                self._log.emit(Lost(str(reports) if isinstance(reports, Fault) else ""))
        return True

    def _pulse(self) -> None:
        """Shows the controller that the search has not stalled."""
        if time.monotonic() - self._last_pulse > 1:
            self._last_pulse = time.monotonic()
            self._log.emit(Searching())
