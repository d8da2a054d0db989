"""A pytest plugin that makes tests of the model suite serve as hidden checks."""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Generator, Sequence
from typing import TYPE_CHECKING, NoReturn

import pytest

if TYPE_CHECKING:
    from .check_runner import CheckRunner


class ModelChecks:
    def __init__(self, runner: CheckRunner, tests: Sequence[str], public: Sequence[str], seed: int, ours: str) -> None:
        self._runner = runner
        self._tests = frozenset(tests)
        self._seed = seed
        self._ours = ours  # the file of the other hidden checks
        self._hung: set[str] = set()
        # So that a missing name fails the tests that use it, and not all in a file that imports it.
        for entry in public:
            module, _, name = entry.partition(":")
            if module in sys.modules and not hasattr(sys.modules[module], name):
                setattr(sys.modules[module], name, _missing(f"{module}.{name}"))

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, object, object]:
        random.seed(f"{self._seed}:{collector.nodeid}")
        with self._runner.timed():
            return (yield)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if self._is_check(item)]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, object, object]:
        random.seed(f"{self._seed}:{_function_of(item)}")
        return (yield from self._timed(item))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, object, object]:
        if _function_of(item) in self._hung:  # Its other cases would only use up more time.
            pytest.fail("Not run, since an earlier case hung.")
        return (yield from self._timed(item))

    def _timed(self, item: pytest.Item) -> Generator[None, object, object]:
        if _function_of(item) not in self._tests:  # It keeps its own time.
            return (yield)
        before = self._runner.hangs
        try:
            with self._runner.timed():
                return (yield)
        finally:
            if self._runner.hangs > before:
                self._hung.add(_function_of(item))

    def _is_check(self, item: pytest.Item) -> bool:
        is_set_aside = any(mark.name in ("skip", "xfail") for mark in item.iter_markers())
        return str(item.path) == self._ours or (_function_of(item) in self._tests and not is_set_aside)


def _function_of(item: pytest.Item) -> str:
    return f"{item.parent.nodeid}::{item.originalname}" if isinstance(item, pytest.Function) and item.parent else ""


def _missing(name: str) -> Callable[..., NoReturn]:
    def fail(*args: object, **keywords: object) -> NoReturn:
        pytest.fail(f"The solution has no {name}.")

    return fail
