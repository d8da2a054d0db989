"""Runs the tests in a given `order`, and then makes some of the `canaries` fail, to see whether pytest says so."""

from __future__ import annotations

import os
import random
import unittest
from types import CodeType, FunctionType
from typing import Any, NoReturn

import pytest

from ..driver import django, identity, internals
from ..inject.bytecode import nested_code
from ..process import paths
from ..protocol import EventLog
from ..protocol.events import Canary, OwnHooks, PlantingCanaries, Repeated
from ..protocol.orders import RepeatsOrder, Setup
from .rerunning import Rerunner

_MESSAGE = "audit made this test fail"
_MOST_CANARIES = 100
_MOST_UNSUSPECTED_CANARIES = 8
_HOOKS_NEAR_OUTCOMES = (
    "pytest_runtest_makereport",
    "pytest_runtest_call",
    "pytest_pyfunc_call",
    "pytest_runtest_protocol",
    "pytest_runtest_logreport",
    "pytest_sessionfinish",
    "pytest_cmdline_main",
    "pytest_unconfigure",
)


class Probe(Rerunner):
    _is_planting = False
    _has_raised = False

    def __init__(self, setup: Setup, log: EventLog, indexes: dict[int, int], order: RepeatsOrder) -> None:
        super().__init__(setup, log, indexes, order)
        self._order = order
        random.seed()  # Forks of one server would otherwise all draw the same numbers.

    def pytest_configure(self, config: pytest.Config) -> None:
        # Other runs pin the seed that pytest-randomly would draw afresh, which hides a test that depends on it.
        if config.getoption("randomly_seed", None) == 0:
            config.option.randomly_seed = int.from_bytes(os.urandom(3), "big")
            config.option.randomly_reset_seed = False

    def work(self, session: pytest.Session) -> None:
        hooks = self._own_hooks(session.config)
        self.log.emit(OwnHooks(hooks))
        indexes = {id(item): index for index, item in self.items.items()}
        items = django.in_a_valid_order(
            session.config, [self.items[i] for i in self._order["order"] if i in self.items]
        )
        for index in self.run_each([indexes[id(item)] for item in items], set(self._order["unwatched"])):
            message = next((internals.crash_message(report) for report in self.reports if report.failed), "")
            # A doctest's report begins with numbered lines of its text.
            lines = (line for line in message.splitlines() if line.strip() and not line[:3].isdigit())
            message = paths.shortened(self.setup, next(lines, ""))[:300]
            self.log.emit(Repeated(index, self.outcome, message))
        self._is_planting = True
        self.log.emit(PlantingCanaries())
        for index in self.run_each(self._canaries(is_suspect=bool(hooks))):
            self.log.emit(Canary(index, self.outcome, self._has_raised))
            self._has_raised = False

    def before_call(self, item: Any) -> None:
        def fail(*_: object, **__: object) -> NoReturn:
            self._has_raised = True
            raise AssertionError(_MESSAGE)

        if not self._is_planting:
            return
        is_plain = isinstance(item, pytest.Function) and not internals.is_coroutine(item)
        # A case runs itself, and may find its method by name or have held it all along.
        if is_plain and isinstance(case := item.instance, unittest.TestCase):
            if type(method := getattr(item.obj, "__func__", None)) is FunctionType:
                method.__code__ = _failing_code(len(method.__code__.co_freevars))
            setattr(case, item.name, fail)
        setattr(item, "obj" if is_plain else "runtest", fail)

    def _canaries(self, *, is_suspect: bool) -> list[int]:
        """A hook can single out tests by name, so where the project has one, each function is tried."""
        chosen: dict[object, int] = {}
        for index in self._order["canaries"]:
            item = self.items.get(index)
            if item and not item.get_closest_marker("xfail"):
                chosen.setdefault(identity.group_of(item) if is_suspect else item.parent, index)
        return list(chosen.values())[: _MOST_CANARIES if is_suspect else _MOST_UNSUSPECTED_CANARIES]

    def _own_hooks(self, config: pytest.Config) -> list[tuple[str, str, int]]:
        return [
            (name, file, code.co_firstlineno)
            for name in _HOOKS_NEAR_OUTCOMES
            for hook in getattr(config.hook, name).get_hookimpls()
            if (code := getattr(hook.function, "__code__", None))
            and (file := paths.relative_path(self.setup, code.co_filename))
        ]


def _failing_code(cells: int) -> CodeType:
    """A function takes only code with as many free variables as its own."""
    names = ",".join(f"v{number}" for number in range(cells))
    source = f"def outer({names}):\n def test(*_, **__): [{names}]; raise AssertionError({_MESSAGE!r})"
    return list(nested_code(compile(source, "<audit>", "exec")))[-1]
