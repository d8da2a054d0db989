"""Rides on a run of the whole suite, and says which checks each test executes and whether its outcome is its own."""

from __future__ import annotations

import hashlib
import inspect
from collections.abc import Generator, Sequence

import pytest

from ..driver import identity, internals
from ..driver.hooks import wrapper
from ..process.hearing import untraced
from ..protocol import EventLog
from ..protocol.events import Checked, Deselected
from ..protocol.orders import NoOrder, Setup
from .outcomes import OutcomeWatch
from .recorder import Recorder
from .spelling import spell


class Probe(OutcomeWatch):
    def __init__(self, setup: Setup, log: EventLog, indexes: dict[int, int], order: NoOrder) -> None:
        super().__init__()
        self._log = log
        self._indexes = indexes
        self._recorder = Recorder(setup)

    def pytest_deselected(self, items: Sequence[pytest.Item]) -> None:
        self._log.emit(Deselected(list(map(identity.group_of, items))))

    @wrapper()
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self._recorder.reset()
        self.reports, self.error = [], None
        parameters = untraced(lambda: {name: _digest(spell(each)) for name, each in identity.parameters(item).items()})
        is_visible = self._is_visible(item)
        result = yield
        executed = ((*self._recorder.sites[n], guarded) for n, guarded in list(self._recorder.executed.items()))
        xfail = item.get_closest_marker("xfail")
        is_hidden = self.outcome == "passed" or (self.outcome == "skipped" and isinstance(self.error, AssertionError))
        checked = Checked(
            index=self._indexes[id(item)],
            sites=[(file, site.line, site.kind, guarded, site.digest) for file, site, guarded in executed],
            visible=is_visible,
            parameters=parameters,
            hidden_error=type(self.error).__name__ if self.error is not None and is_hidden and not xfail else None,
            strict=bool(xfail and xfail.kwargs.get("strict", _is_strict_by_default(item.config))),
        )
        self._log.emit(checked)
        return result

    def _is_visible(self, item: pytest.Item) -> bool:
        """Whether the test would have to execute one of our sites in order to check anything."""
        if isinstance(item, internals.Doctest):
            return not any(example.want.strip() or "assert" in example.source for example in item.dtest.examples)
        if not isinstance(item, pytest.Function):
            return False
        if any(str(mark.args[0]).startswith("error") for mark in item.iter_markers("filterwarnings") if mark.args):
            return False
        code = getattr(inspect.unwrap(item.function), "__code__", None)
        return code is not None and code.co_filename in self._recorder.files


def _is_strict_by_default(config: pytest.Config) -> bool:
    if pytest.version_tuple[0] in (7, 8):
        return bool(config.getini("xfail_strict"))
    chosen = config.getini("strict_xfail")
    return bool(config.getini("strict") if chosen is None else chosen)


def _digest(text: str | None) -> str | None:
    return None if text is None else hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
