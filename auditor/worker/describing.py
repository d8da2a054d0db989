"""A full account of a run on the unchanged code: what was collected, and how each test ended."""

from __future__ import annotations

import os
import platform
from collections.abc import Generator
from typing import Any

import pytest

from . import identity, internals, paths
from .events import Events
from .protocol import Setup

_LONGEST_MESSAGE = 2000


class Describer:
    def __init__(self, setup: Setup, events: Events, indexes: dict[int, int]) -> None:
        self._setup = setup
        self._events = events
        self._indexes = indexes
        self._reports: list[pytest.TestReport] = []
        self._errors: list[BaseException] = []
        events.emit("versions", python=platform.python_version(), pytest=pytest.__version__)

    def conftest_failed(self, error: Exception) -> None:
        self._events.emit("uncollectable", id="", **self._explain(error))

    def pytest_sessionstart(self) -> None:
        self._events.emit("collecting")

    def pytest_exception_interact(self, node: Any, call: pytest.CallInfo[Any], report: Any) -> None:
        if call.excinfo is None:
            return
        if isinstance(report, pytest.CollectReport):
            self._events.emit("uncollectable", id=report.nodeid, **self._explain(call.excinfo.value))
        else:
            self._errors.append(call.excinfo.value)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:
            self._events.emit("skipped-file", id=report.nodeid, message=internals.crash_message(report))

    def collected(self, items: list[pytest.Item]) -> None:
        tests = [
            {**key, "file": self._relative(str(item.path)), "line": (item.location[1] or 0) + 1}
            for key, item in zip(identity.keys(items), items, strict=True)
        ]
        self._events.emit("collected", tests=tests)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self._reports, self._errors = [], []
        self._events.emit("began", index=self._indexes[id(item)])
        result = yield
        failed = [report for report in self._reports if report.failed and not hasattr(report, "wasxfail")]
        own = [report for report in self._reports if not internals.is_subtest(report)]
        skipped = [report for report in own if report.skipped]
        outcome, message = "passed", ""
        if failed:
            outcome, message = "failed", internals.crash_message(failed[0])
        elif expected := [report for report in own if hasattr(report, "wasxfail")]:
            outcome, message = "xfailed" if expected[0].skipped else "xpassed", expected[0].wasxfail
        elif skipped:
            outcome, message = "skipped", internals.crash_message(skipped[0])
        self._events.emit(
            "outcome",
            index=self._indexes[id(item)],
            outcome=outcome,
            message=self._shorten(message),
            seconds=max(0.0, sum(report.duration for report in own)),
            missing_module=next(filter(None, map(_missing_module, self._errors)), None),
        )
        return result

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reports.append(report)

    def _explain(self, error: BaseException) -> dict[str, object]:
        """pytest wraps what an import raised; the cause and the last place in the project say more."""
        while type(error).__name__ in ("CollectError", "ConftestImportFailure") and error.__cause__:
            error = error.__cause__
        file, line, entry = None, None, error.__traceback__
        while entry:
            if found := self._relative(entry.tb_frame.f_code.co_filename):
                file, line = found, entry.tb_lineno
            entry = entry.tb_next
        if isinstance(error, SyntaxError) and (found := self._relative(error.filename or "")):
            file, line = found, error.lineno
        message = self._shorten(f"{type(error).__name__}: {error}")
        return {"message": message, "file": file, "line": line, "missing_module": _missing_module(error)}

    def _relative(self, path: str) -> str | None:
        root = self._setup["root"]
        return os.path.relpath(path, root).replace(os.sep, "/") if paths.is_within(path, root) else None

    def _shorten(self, message: str) -> str:
        return str(message).replace(self._setup["root"] + os.sep, "")[:_LONGEST_MESSAGE]


def _missing_module(error: BaseException) -> str | None:
    return error.name if isinstance(error, ModuleNotFoundError) else None
