"""The scratch folder and the lanes of one audit. Leaving the bench, for any reason, leaves nothing behind."""

from __future__ import annotations

import collections
import contextlib
import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from auditor.core import CannotAudit, remove
from auditor.execution.lane import Closed, Lane, Start
from auditor.execution.launcher import Launcher
from auditor.project import Project

T = TypeVar("T")
U = TypeVar("U")

_SPARE_LANES = 12
_IDLE_CHECK_SECONDS = 0.05


class Bench:
    def __init__(self, project: Project, scratch: Path) -> None:
        self.project = project
        self.can_fork = project.engine == "fast" and hasattr(os, "fork")
        self.start: Start = "fresh" if self.can_fork else "plain"
        self._launcher = Launcher(project, scratch)
        self.dependencies = self._launcher.setups.dependencies
        self._scratch = scratch
        self._lanes: list[Lane] = []
        self._free: list[Lane] = []
        self._at_work = 0
        self._is_closed = False
        self._change = threading.Condition()
        self._queue: collections.deque[object] = collections.deque()
        self._most_lanes = project.jobs + (_SPARE_LANES if self.can_fork else 0)
        self._threads = ThreadPoolExecutor(self._most_lanes, "audit-lane")
        self.is_serial = project.jobs == 1

    def submit(self, work: Callable[[Lane], T]) -> Future[T]:
        """Do `work` in a lane, once a core is free; one piece at a time where runs would get in each other's way."""

        def in_a_lane() -> T:
            with self._lane() as lane:
                return work(lane)

        return self._threads.submit(in_a_lane)

    def do(self, work: Callable[[Lane], T]) -> T:
        return self.submit(work).result()

    def map(self, work: Callable[[Lane, T], U], items: Iterable[T]) -> list[U]:
        """`work` on every item, on every core at once. Each lane meets its items in their order."""
        pending = collections.deque(enumerate(items))
        count = len(pending)
        results: dict[int, U] = {}

        def take() -> Iterator[tuple[int, T]]:
            with contextlib.suppress(IndexError):
                yield pending.popleft()
                while self._busy() <= self._cores():  # Otherwise a lane that was idle has woken up.
                    yield pending.popleft()

        def drain() -> None:
            try:
                while pending:
                    with self._lane() as lane:
                        for number, item in take():
                            results[number] = work(lane, item)
            finally:
                pending.clear()  # After an error, the other lanes stop too.

        for future in [self._threads.submit(drain) for _ in range(min(count, self._most_lanes))]:
            future.result()
        return [results[number] for number in range(count)]

    @contextlib.contextmanager
    def _lane(self) -> Iterator[Lane]:
        """In order of arrival. The lane used last is taken first, so few are ever started."""
        with self._change:
            self._queue.append(ticket := object())
            while not self._is_closed and (self._queue[0] is not ticket or self._busy() >= self._cores()):
                self._change.wait(_IDLE_CHECK_SECONDS)
            self._queue.remove(ticket)
            self._change.notify_all()
            if self._is_closed:
                raise Closed
            if not self._free:
                self._lanes.append(Lane(self.project, self._launcher, self._scratch / str(len(self._lanes))))
                self._free.append(self._lanes[-1])
            lane = self._free.pop()
            self._at_work += 1
        try:
            yield lane
        finally:
            with self._change:
                self._free.append(lane)
                self._at_work -= 1
                self._change.notify_all()

    def _cores(self) -> int:
        return 1 if self.is_serial else self.project.jobs

    def _busy(self) -> int:
        """A run that only waits lends its core to a spare lane."""
        return self._at_work - (0 if self.is_serial else sum(lane.is_idle for lane in self._lanes))

    def close(self) -> None:
        with self._change:
            self._is_closed = True
            self._change.notify_all()
        for lane in self._lanes:
            lane.close()
        self._threads.shutdown(cancel_futures=True)
        for lane in self._lanes:
            lane.release()


@contextlib.contextmanager
def open_bench(project: Project) -> Iterator[Bench]:
    try:
        with contextlib.ExitStack() as stack:
            scratch = Path(os.path.realpath(tempfile.mkdtemp(prefix="audit-")))
            stack.callback(remove, scratch)
            try:
                yield stack.enter_context(contextlib.closing(Bench(project, scratch)))
            finally:
                with _undisturbed():
                    stack.close()
    except OSError as error:
        raise CannotAudit(f"The scratch copy cannot be used: {error}", "Check the temporary folder (TMPDIR).") from None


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
