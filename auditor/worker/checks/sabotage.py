"""Runs tests while the subject returns wrong values, in one way after another, until each test has noticed."""

from __future__ import annotations

import hashlib
import os
import traceback
from collections import Counter

import pytest

from ..inject.bytecode import operation_at
from ..process import paths
from ..protocol import EventLog
from ..protocol.events import Sabotaged, Ways
from ..protocol.orders import SabotageOrder, Setup
from .rerunning import Rerunner
from .tap import CALLS_VARIABLE, DRIFTING, TAP, WAY_VARIABLE


class Probe(Rerunner):
    def __init__(self, setup: Setup, log: EventLog, indexes: dict[int, int], order: SabotageOrder) -> None:
        super().__init__(setup, log, indexes, order)
        TAP.worker = os.getpid()
        TAP.sources = self._sources = {paths.absolute(setup, path) for path in setup["sources"]}
        TAP.calls_file = os.environ[CALLS_VARIABLE] = os.path.join(setup["temp"], "audit-calls")
        self._order = order
        _choose(order["ways"][0])
        for variable in (WAY_VARIABLE, CALLS_VARIABLE):
            paths.pass_to_children(variable=variable)

    def work(self, session: pytest.Session) -> None:
        early_count, early_log = TAP.take()
        # What was computed at import stays wrong in the first way, so each other way needs a process of its own.
        is_early = self._has_child_called() or early_count > 0
        ways = self._order["ways"][:1] if is_early else self._order["ways"]
        self.log.emit(Ways(ways, is_early))
        waiting, repeaters = list(self.items), set(self._order["repeaters"])
        for way in ways:
            _choose(way)
            has_called = is_early
            for index in self.run_each([index for index in waiting if way != DRIFTING or index in repeaters]):
                count, log = TAP.take()
                called = self._has_child_called() or count > 0
                has_called |= called
                noticed = self.outcome == "failed" and has_called
                calls = Counter(log + early_log)
                if repeats := bool(log) and all(calls[call] > 1 for call in log):
                    repeaters.add(index)
                is_deliberate = noticed and self._is_deliberate(self.error)
                self.log.emit(Sabotaged(index, way, called, noticed, is_deliberate, repeats, _digest(log)))
                # One that crashed goes on, since a wrong value that it can handle may still reach a hidden check.
                is_settled = noticed and (is_deliberate or index not in self._order["doubted"])
                if is_settled or not has_called:
                    waiting.remove(index)

    def _has_child_called(self) -> bool:
        try:
            os.unlink(TAP.calls_file)
        except OSError:
            return False
        return True

    def _is_deliberate(self, error: BaseException | None) -> bool:
        """Whether a check failed, as against the test tripping over the value."""
        if error is None or isinstance(error, AssertionError | pytest.fail.Exception):
            return True
        frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
        is_raised = operation_at(frame.f_code, frame.f_lasti) == "RAISE_VARARGS"
        return is_raised and frame.f_code.co_filename not in self._sources and type(error).__module__ != "builtins"


def _choose(way: str) -> None:
    TAP.way = os.environ[WAY_VARIABLE] = way


def _digest(log: list[str | None]) -> str | None:
    return hashlib.blake2b(ascii(log).encode(), digest_size=8).hexdigest() if log and all(log) else None
