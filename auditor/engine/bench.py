"""The scratch folder and the lanes of one audit. Leaving the bench, for any reason, leaves nothing behind."""

from __future__ import annotations

import contextlib
import os
import queue
import signal
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from auditor.engine.copy import remove
from auditor.engine.lane import Lane, Route
from auditor.engine.launcher import Launcher
from auditor.project.model import Project

T = TypeVar("T")
U = TypeVar("U")


class Bench:
    def __init__(self, project: Project, scratch: Path) -> None:
        self.project = project
        self.can_fork = project.engine == "fast" and hasattr(os, "fork")
        self.whole_route: Route = "fresh" if self.can_fork else "plain"
        self._launcher = Launcher(project, scratch)
        self._scratch = scratch
        self._lanes: list[Lane] = []
        # Last in, first out: a small audit then never pays for starting the lanes that it does not need.
        self._free: queue.LifoQueue[Lane] = queue.LifoQueue()
        for number in range(project.jobs):
            self._lanes.append(Lane(project, self._launcher, scratch / str(number)))
        for lane in reversed(self._lanes):
            self._free.put(lane)
        self._threads = ThreadPoolExecutor(project.jobs, "audit-lane")
        self._alone = threading.Lock()
        self.is_serial = project.jobs == 1

    def submit(self, work: Callable[[Lane], T]) -> Future[T]:
        """Do `work` in the next free lane; after the work before it, where runs would get in each other's way."""

        def in_a_lane() -> T:
            with self._alone if self.is_serial else contextlib.nullcontext():
                lane = self._free.get()
                try:
                    return work(lane)
                finally:
                    self._free.put(lane)

        return self._threads.submit(in_a_lane)

    def do(self, work: Callable[[Lane], T]) -> T:
        return self.submit(work).result()

    def map(self, work: Callable[[Lane, T], U], items: Iterable[T]) -> list[U]:
        """`work` on every item, in every lane at once; the results in the order of the items."""
        numbered = list(enumerate(items))
        pending = iter(numbered)
        results: dict[int, U] = {}

        def drain(lane: Lane) -> None:
            try:
                for number, item in pending:
                    results[number] = work(lane, item)
            finally:
                numbered.clear()  # After an error, the other lanes stop too.

        count = len(numbered)
        for future in [self.submit(drain) for _ in range(min(count, 1 if self.is_serial else len(self._lanes)))]:
            future.result()
        return [results[number] for number in range(count)]

    def close(self) -> None:
        for lane in self._lanes:
            lane.close()
        self._threads.shutdown(cancel_futures=True)
        for lane in self._lanes:
            lane.release()


@contextlib.contextmanager
def open_bench(project: Project) -> Iterator[Bench]:
    scratch = Path(os.path.realpath(tempfile.mkdtemp(prefix="audit-")))
    bench = None
    try:
        bench = Bench(project, scratch)
        yield bench
    finally:
        with _undisturbed():
            if bench:
                bench.close()
            remove(scratch)


@contextlib.contextmanager
def _undisturbed() -> Iterator[None]:
    """A second Ctrl-C waits until the clearing up is done."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    heard: list[int] = []
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    handlers = {number: handler for number in numbers if (handler := signal.getsignal(number)) is not None}
    for number in handlers:
        signal.signal(number, lambda number, _frame: heard.append(number))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in heard[:1]:
            signal.raise_signal(number)
