"""The CPU time of each test. Unlike its duration, that is the same on a busy machine."""

from __future__ import annotations

import time
from collections.abc import Generator
from typing import Any

import pytest

from ..events import Events
from ..protocol import Setup


class Probe:
    def __init__(self, setup: Setup, events: Events, indexes: dict[int, int], options: dict[str, Any]) -> None:
        self._events = events
        self._indexes = indexes

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, object, object]:
        began = time.process_time()
        try:
            return (yield)
        finally:
            self._events.emit("cpu-time", index=self._indexes[id(item)], seconds=time.process_time() - began)
