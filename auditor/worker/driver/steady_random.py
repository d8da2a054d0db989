"""Gives the same random numbers in every run to tests that choose no seed. A seed of their own stays in force."""

from __future__ import annotations

import itertools
import os
import random
from typing import Any

from ..protocol import EventLog
from ..protocol.orders import NoOrder, Setup


class Probe:
    def __init__(self, setup: Setup, log: EventLog, indexes: dict[int, int], order: NoOrder) -> None:
        seed, fresh_seeds = random.Random.seed, itertools.count(1)

        def steady_seed(self: random.Random, a: Any = None, version: int = 2) -> None:
            seed(self, next(fresh_seeds) if a is None else a, version)

        def keep_state() -> None:
            self._state = random.getstate()

        random.Random.seed = steady_seed  # type: ignore[method-assign]
        random.seed(0)
        keep_state()
        if hasattr(os, "register_at_fork"):  # Python seeds each fork anew.
            os.register_at_fork(before=keep_state, after_in_child=lambda: random.setstate(self._state))
