"""Records what the tests do with the public API, and then searches from there for a witness of each mutant."""

from __future__ import annotations

import math
import os
import sys
import time
from collections.abc import Generator
from typing import Any

import pytest

from .. import paths
from ..events import Events
from ..protocol import Setup
from ..search.campaign import Campaign
from ..search.forks import Fault, in_forks
from ..search.recording import Recorder
from ..search.surface import Surface
from ..search.tapping import tapped
from ..search.worlds import CodeFinder, module_names
from ..units import read_source

_exit = os._exit


class Probe:
    """`options`: the `orders`; the work to `explore` with, and the `effort` for each mutant; how many `jobs`."""

    def __init__(self, setup: Setup, events: Events, indexes: dict[int, int], options: dict[str, Any]) -> None:
        self._setup = setup
        self._events = events
        self._options = options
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

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self) -> Generator[None, object, object]:
        try:
            return (yield)
        finally:  # Tests that fail or stop the session under our taps have still shown their inputs.
            try:
                self._search()
            except Exception:
                self._events.fault()
            _exit(0)

    def _search(self) -> None:
        recorder, options = self._recorder, self._options
        recorder.end_test()
        for module in recorder.surface.modules if recorder.surface else ():
            recorder.follow_examples(module)
        recorder.surface = None
        sys.meta_path.remove(self._finder)
        # Where an input crashes the exploration, the hunts go without it: each of those has a fork of its own.
        for work in (options["explore"], 0):
            [(_, ending)] = in_forks(self._run_campaign, [work], 1, math.inf)
            if isinstance(ending, Fault):
                raise ending
            if ending:
                self._events.emit("searched")
                return

    def _run_campaign(self, work: int) -> bool:
        self._events.claim()
        campaign = Campaign(self._setup, self._options["orders"], self._pulse)
        campaign.explore(self._recorder.programs.values(), work)
        for ids, reports in campaign.hunt(self._options["effort"], self._options["jobs"]):
            if isinstance(reports, list):
                self._events.emit("hunted", reports=reports)
            else:
                self._events.emit("lost", ids=ids, message=str(reports) if isinstance(reports, Fault) else "")
        return True

    def _pulse(self) -> None:
        """Shows the controller that the search has not stalled."""
        if time.monotonic() - self._last_pulse > 1:
            self._last_pulse = time.monotonic()
            self._events.emit("searching")
