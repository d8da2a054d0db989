"""Running a test with its fixtures but without pytest's reporting hooks, which often cost ten times the test."""

from __future__ import annotations

import contextlib
import gc
import os
import sys
import threading
import unittest
import warnings
from collections.abc import Callable, Iterator
from typing import Any, Literal

import pytest

from . import direct, internals, plugins
from .identity import group_of

Outcome = Literal["passed", "failed", "unsure"]

_RUN_HOOKS = [
    *(f"pytest_runtest_{name}" for name in ("setup", "call", "teardown", "makereport")),
    *(f"pytest_runtest_{name}" for name in ("logstart", "logreport", "logfinish")),
    "pytest_warning_recorded",
    "pytest_assertion_pass",
]
# pytest calls these of every conftest, wherever the test lies. Those at the end may go by the reports of all tests.
_SESSION_HOOKS = ["pytest_runtest_protocol", "pytest_runtestloop", "pytest_sessionfinish", "pytest_terminal_summary"]
_SESSION_HOOKS += ["pytest_report_teststatus", "pytest_unconfigure"]
_CALL_HOOKS = ["pytest_pyfunc_call", "pytest_fixture_setup", "pytest_fixture_post_finalizer"]
_NEEDING_PYTEST = (pytest.exit.Exception, internals.ErrorGroup, direct.NeedsPytest)
_STRAY_HOOKS = ((sys, "unraisablehook"), (threading, "excepthook"))
_NOT_FAILURES = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)


class LeanRunner:
    def __init__(self, config: pytest.Config, *, is_direct: bool = True) -> None:
        self.excuse: type[BaseException] | None = None  # how the last test that passed was skipped, if it was
        self._config = config
        self._is_direct = is_direct
        self._bystanders = plugins.bystanders(config)
        self._reseeding = plugins.reseeding_hooks(config)
        self._accepted: dict[int, bool] = {}
        self._plain_groups: dict[str, bool] = {}
        self._recipes: dict[str, direct.Recipe | None] = {}
        self._hook_homes: dict[object, tuple[set[str], set[str]]] = {}
        self._filters = internals.warning_filters(config)
        self._warnings_can_fail = any(entry[0] == "error" for entry in self._filters)
        self._can_drop_warnings = config.pluginmanager.has_plugin("warnings") and not plugins.counts_warnings(config)
        self._stray_exception = False
        self._streams: tuple[object, ...] = ()

    def accepts(self, item: pytest.Item) -> bool:
        if id(item) not in self._accepted:
            self._accepted[id(item)] = (
                type(item).__module__.startswith("_pytest.")
                and self._is_hookless(item)
                and not any(mark.name in plugins.MARKS_WITH_HOOKS for mark in item.iter_markers())
                and self._needs_no_hook(item)
            )
        return self._accepted[id(item)]

    def calls_directly(self, item: pytest.Item) -> bool:
        """Such a test asks for no fixture as it runs."""
        recipe = self.accepts(item) and self._recipes[group_of(item)]
        return bool(recipe and recipe.is_simple)

    def _needs_no_hook(self, item: pytest.Item) -> bool:
        """The same for every case of a function."""
        if (group := group_of(item)) not in self._plain_groups:
            self._plain_groups[group] = not internals.uses_hooked_fixture(item) and not internals.is_coroutine(item)
            is_direct = self._is_direct and self._homes_of_hooks(item)[1] <= self._bystanders
            self._recipes[group] = direct.Recipe(item) if is_direct else None
        return self._plain_groups[group]

    def run(self, item: pytest.Item, following: Any, on_failure: Callable[[], bool]) -> Outcome:
        """`on_failure` says whether the run ends here. It comes before teardown, which it may skip by not returning."""
        marks, recipe = _count_marks(item), self._recipes[group_of(item)]
        raised: list[BaseException] = []
        with warnings.catch_warnings(record=True), self._hearing_stray_exceptions():
            warnings.filters[:] = self._filters  # type: ignore[index]
            os.environ["PYTEST_CURRENT_TEST"] = item.nodeid.replace("\0", "(null)") + " (call)"
            try:
                with self._phase("setup", item):
                    (recipe.set_up if recipe else internals.set_up)(item)
                with self._phase("call", item):
                    direct.call(item) if recipe else item.runtest()
            except BaseException as error:
                raised.append(error)
            raised += internals.recorded_exceptions(item)
            if raised and self._judge(raised, _count_marks(item) != marks) == "failed" and on_failure():
                following = None
            try:
                with self._phase("teardown", item):
                    internals.tear_down(item, following)
            except BaseException as error:
                raised.append(error)
            if following is None and self._warnings_can_fail:
                gc.collect()  # pytest does so at the end, and a finaliser's warning then fails the run.
        self.excuse = type(raised[0]) if raised else None
        if following is None:
            os.environ.pop("PYTEST_CURRENT_TEST", None)
        return self._judge(raised, _count_marks(item) != marks)

    @contextlib.contextmanager
    def _phase(self, name: str, item: pytest.Item) -> Iterator[None]:
        self._streams = internals.capture_output(self._config, self._streams)
        with internals.log_capture(self._config):
            if reseed := self._reseeding.get(name):
                reseed(item)
            yield

    @contextlib.contextmanager
    def _hearing_stray_exceptions(self) -> Iterator[None]:
        """In place of pytest, which would keep them for the next test that runs through its hooks."""
        ours = self._note_stray_exception
        hooks = [(vars(module), name, getattr(module, name)) for module, name in _STRAY_HOOKS]
        for namespace, name, hook in hooks:
            if _home(getattr(hook, "func", hook)) in ("_pytest", "sys", "_thread"):
                namespace[name] = ours
        yield
        for namespace, name, hook in hooks:
            if namespace[name] is ours:
                namespace[name] = hook

    def _judge(self, raised: list[BaseException], gained_marks: bool) -> Outcome:
        if gained_marks or any(isinstance(error, _NEEDING_PYTEST) for error in raised):
            return "unsure"
        if any(not isinstance(error, _NOT_FAILURES) for error in raised):
            return "failed"
        return "unsure" if self._stray_exception else "passed"

    def _note_stray_exception(self, _details: object) -> None:
        self._stray_exception = self._warnings_can_fail

    def _is_hookless(self, item: pytest.Item) -> bool:
        return self._homes_of_hooks(item)[0] <= self._bystanders and self._can_drop_warnings

    def _homes_of_hooks(self, item: pytest.Item) -> tuple[set[str], set[str]]:
        """The packages that take part in running a test, and in calling its function and its fixtures."""
        if item.path not in self._hook_homes:
            running = _homes(self._config.hook, _SESSION_HOOKS) | _homes(item.ihook, _RUN_HOOKS)
            self._hook_homes[item.path] = running, _homes(item.ihook, _CALL_HOOKS)
        return self._hook_homes[item.path]


def _homes(hooks: object, names: list[str]) -> set[str]:
    found = (each.function for name in names for each in getattr(hooks, name).get_hookimpls())
    return set(map(_home, found))


def _home(function: object) -> str:
    return str(getattr(function, "__module__", "")).partition(".")[0]


def _count_marks(item: pytest.Item) -> int:
    return sum(len(node.own_markers) for node in item.listchain())
