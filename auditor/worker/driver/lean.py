"""Running a test with its fixtures but without pytest's reporting hooks, which often cost ten times the test."""

from __future__ import annotations

import gc
import os
import sys
import threading
import unittest
import warnings
from collections.abc import Callable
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
_NEEDING_PYTEST = (pytest.exit.Exception, BaseExceptionGroup, direct.NeedsPytest)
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
        marks, recipe = len(item.own_markers), self._recipes[group_of(item)]
        raised: list[BaseException] = []
        hooks = sys.unraisablehook, threading.excepthook
        if self._warnings_can_fail:
            sys.unraisablehook = threading.excepthook = self._note_stray_exception
        self._streams = internals.capture_output(self._config, self._streams)
        with warnings.catch_warnings(record=True), internals.log_capture(self._config):
            warnings.filters[:] = self._filters  # type: ignore[index]
            os.environ["PYTEST_CURRENT_TEST"] = item.nodeid.replace("\0", "(null)") + " (call)"
            try:
                self._reseed("setup", item)
                (recipe.set_up if recipe else internals.set_up)(item)
                self._reseed("call", item)
                if recipe:
                    direct.call(item)
                else:
                    item.runtest()
            except BaseException as error:
                raised.append(error)
            raised += internals.recorded_exceptions(item)
            if raised and self._judge(raised, len(item.own_markers) != marks) == "failed" and on_failure():
                following = None
            try:
                self._reseed("teardown", item)
                internals.tear_down(item, following)
            except BaseException as error:
                raised.append(error)
            if following is None and self._warnings_can_fail:
                gc.collect()  # pytest does so at the end, and a finaliser's warning then fails the run.
        sys.unraisablehook, threading.excepthook = hooks
        self.excuse = type(raised[0]) if raised else None
        if following is None:
            os.environ.pop("PYTEST_CURRENT_TEST", None)
        return self._judge(raised, len(item.own_markers) != marks)

    def _reseed(self, phase: str, item: pytest.Item) -> None:
        if hook := self._reseeding.get(phase):
            hook(item)

    def _judge(self, raised: list[BaseException], gained_marks: bool) -> Outcome:
        if gained_marks or any(isinstance(error, _NEEDING_PYTEST) for error in raised):
            return "unsure"
        if any(not isinstance(error, _NOT_FAILURES) for error in raised):
            return "failed"
        return "unsure" if self._stray_exception else "passed"

    def _note_stray_exception(self, _details: object) -> None:
        self._stray_exception = True

    def _is_hookless(self, item: pytest.Item) -> bool:
        return self._homes_of_hooks(item)[0] <= self._bystanders and self._config.pluginmanager.has_plugin("warnings")

    def _homes_of_hooks(self, item: pytest.Item) -> tuple[set[str], set[str]]:
        """The packages that take part in running a test, and in calling its function and its fixtures."""
        if item.path not in self._hook_homes:
            running = _homes(self._config.hook, _SESSION_HOOKS) | _homes(item.ihook, _RUN_HOOKS)
            self._hook_homes[item.path] = running, _homes(item.ihook, _CALL_HOOKS)
        return self._hook_homes[item.path]


def _homes(hooks: object, names: list[str]) -> set[str]:
    found = (each.function for name in names for each in getattr(hooks, name).get_hookimpls())
    return {str(getattr(function, "__module__", "")).split(".")[0] for function in found}
