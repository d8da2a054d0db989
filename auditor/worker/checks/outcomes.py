"""What a test really raised, beside what pytest was told."""

from __future__ import annotations

import unittest
from collections.abc import Generator
from typing import Any

import pytest

from ..driver import internals
from ..driver.hooks import wrapper

_NO_FAILURES = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)


class OutcomeWatch:
    """A base for probes. Its wrappers sit inside the project's own, and so see a failure first."""

    def __init__(self) -> None:
        self.error: BaseException | None = None
        self.reports: list[pytest.TestReport] = []

    @property
    def outcome(self) -> str:
        if any(report.failed and not hasattr(report, "wasxfail") for report in self.reports):
            return "failed"
        is_skipped = any(report.skipped and not internals.is_subtest(report) for report in self.reports)
        return "skipped" if is_skipped else "passed"

    def pytest_runtest_logstart(self) -> None:
        self.reports = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self) -> None:
        self.error = None  # A plugin may run a test again, and only its last attempt counts.

    @wrapper(trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, object, object]:
        self.before_call(item)
        try:
            return (yield)
        except BaseException as error:
            self._note(error)
            raise

    @wrapper(trylast=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[Any]) -> Generator[None, object, object]:
        report = yield
        if call.excinfo:
            self._note(call.excinfo.value)
        return report

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reports.append(report)

    def before_call(self, item: pytest.Item) -> None:
        """The fixtures are set up, and the test's body is next."""

    def _note(self, error: BaseException) -> None:
        if self.error is None and not isinstance(error, _NO_FAILURES):
            self.error = error
