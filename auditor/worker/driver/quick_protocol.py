"""The lean way of running a test, in a run whose probes wrap pytest's protocol and read its reports."""

from __future__ import annotations

import pytest

from ..process.hearing import untraced
from .lean import LeanRunner


class QuickProtocol:
    """A pytest plugin. A test that passes gets no report; one that fails here may still pass under pytest's own."""

    def __init__(self) -> None:
        self._lean: LeanRunner | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        lean = self._lean = self._lean or LeanRunner(item.config)
        if not untraced(lambda: lean.calls_directly(item)):
            return None
        outcome = lean.run(item, nextitem, lambda: False)
        if outcome != "passed":
            item.ihook.pytest_runtest_logreport(
                report=pytest.TestReport(item.nodeid, item.location, {}, "failed", outcome, "call")
            )
        elif lean.excuse:
            reason = (str(item.path), 0, "")
            report = pytest.TestReport(item.nodeid, item.location, {}, "skipped", reason, "call")
            if issubclass(lean.excuse, pytest.xfail.Exception):
                report.wasxfail = ""
            item.ihook.pytest_runtest_logreport(report=report)
        return True
