"""Being told to stop, in any of the usual ways, unwinds the audit so that it cleans up."""

from __future__ import annotations

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# An impatient second Ctrl-C must not cut the clean-up short; a later one still gets through.
GRACE_SECONDS = 5


@contextmanager
def signals_interrupt() -> Iterator[None]:
    last = -math.inf

    def interrupt(_number: int, _frame: object) -> None:
        nonlocal last
        if time.monotonic() - last > GRACE_SECONDS:
            last = time.monotonic()
            raise KeyboardInterrupt

    names = ("SIGINT", "SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    # A signal that the caller ignores, as `nohup` does, stays ignored.
    heeded = [number for number in numbers if signal.getsignal(number) not in (signal.SIG_IGN, None)]
    previous = {number: signal.signal(number, interrupt) for number in heeded}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
