"""Observes why survivors survived. With no `orders`, it records the tests on whatever is on the disk."""

from __future__ import annotations

import gc
import os
import threading
from typing import Any

import pytest

from .. import forking, identity
from ..diagnosing.calls import Recorder
from ..diagnosing.infection import Hooks
from ..diagnosing.inquiry import Inquiry, move_addresses
from ..diagnosing.running import TestRunner
from ..diagnosing.subjects import Subjects
from ..events import Events
from ..narrowing import Narrowing
from ..protocol import Setup
from ..swapping import Swapper

_exit = os._exit  # Held here because tests patch it.


class Probe:
    """The option `tests` holds the baseline's index, the group and the place in the group of each test."""

    def __init__(self, setup: Setup, events: Events, indexes: dict[int, int], options: dict[str, Any]) -> None:
        self._setup = setup
        self._events = events
        self._options = options
        self._padding = move_addresses() if options.get("as_control") else None

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        session.config.pluginmanager.register(Narrowing(group for _, group, _ in self._options["tests"]))

    def pytest_runtestloop(self, session: pytest.Session) -> None:
        self.take_over(session, session.items, None)

    def take_over(self, session: pytest.Session, collected: list[pytest.Item], swapper: Swapper | None) -> None:
        options = self._options
        session.config.option.tbstyle = "no"
        found = dict(zip(identity.places(collected), collected, strict=True))
        items = {index: found[group, nth] for index, group, nth in options["tests"] if (group, nth) in found}
        recorder = Recorder(self._setup, options["bounds"]["work"])
        runner = TestRunner(self._setup, session.config, items, recorder)
        if "orders" not in options:
            recorder.names_calls = True
            for test, trace in runner.record_each(list(items), lambda _: True):
                self._events.emit("recorded", test=test, trace=trace)
        elif hasattr(os, "fork") and threading.active_count() == 1 and not forking.has_children():
            gc.disable()  # Only for the preparation, which makes many objects and no garbage.
            hooks, swapper = Hooks(), swapper or Swapper(self._setup)
            subjects = Subjects(self._setup, swapper, options["orders"], hooks, options["bounds"]["evaluations"])
            gc.freeze()
            gc.enable()
            inquiry = Inquiry(runner, recorder, options["bounds"], options["entangled"], options["seconds"])
            for observed in inquiry.observe(subjects, hooks):
                self._events.emit("observed", **observed)
        self._events.emit("ended", code=0)
        _exit(0)
