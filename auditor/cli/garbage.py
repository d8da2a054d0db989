"""Sparing a command the garbage collector."""

from __future__ import annotations

import atexit
import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def rare_collections() -> Iterator[None]:
    """Our own work is mostly imports and syntax trees, in which the collector spends its time and finds nothing."""
    usual = gc.get_threshold()
    gc.set_threshold(500_000, *usual[1:])
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
