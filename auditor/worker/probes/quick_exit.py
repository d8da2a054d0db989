"""Ends the run after its last test, where only outcomes matter. pytest's own ending outlasts a small suite."""

from __future__ import annotations

import os
from collections.abc import Generator
from typing import Any

import pytest

from ..events import Events
from ..protocol import Setup

_exit = os._exit  # Held here because tests patch it.


class Probe:
    def __init__(self, setup: Setup, events: Events, indexes: dict[int, int], options: dict[str, Any]) -> None:
        self._events = events

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtestloop(self) -> Generator[None, object, None]:
        yield
        self._events.emit("ended", code=0)
        _exit(0)
