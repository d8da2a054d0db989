"""Running chosen tests, here or in a fork that takes its mutant and its leavings with it."""

from __future__ import annotations

import marshal
import os
import random
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import pytest

from .. import internals
from ..effects import on_new_thread
from ..lean import LeanRunner
from ..paths import absolute
from ..protocol import Setup
from .calls import Recorder
from .differences import Trace

T = TypeVar("T")

_SPAWNING = ("subprocess.Popen", "os.system", "os.fork", "os.posix_spawn", "os.spawn", "os.exec")
_CHANGING = ("remove", "rename", "mkdir", "rmdir", "ch", "putenv", "unsetenv", "link", "symlink", "truncate", "kill")
_OUTSIDE = (*(f"os.{name}" for name in _CHANGING), "socket.", "sqlite3.", "time.sleep")
_FREQUENT = {"object.__getattr__", "sys._getframe", "builtins.id", "gc.get_referents"}
_exit = os._exit  # Held here because tests patch it.


class TestRunner:
    """A pytest plugin."""

    __test__ = False

    def __init__(self, setup: Setup, config: pytest.Config, items: dict[int, pytest.Item], recorder: Recorder) -> None:
        self._config = config
        self._items = items
        self._recorder = recorder
        self._sources = {absolute(setup, path) for path in setup["sources"]}
        self._lean = LeanRunner(config)
        self._is_lean = {index: self._lean.accepts(item) for index, item in items.items()}
        self._has_failed = self._has_threads = False
        self.has_escaped = False  # the last test ran code that is not the one in this process's functions
        config.pluginmanager.register(self)

    def run_each(
        self, tests: Sequence[int], before: Callable[[int], object], is_needed: Callable[[int], bool] = lambda _: True
    ) -> Iterator[tuple[int, bool]]:
        """Each test, and whether it passed. Call it once in a process."""
        sys.addaudithook(self._hear)
        on_new_thread(lambda: setattr(self, "_has_threads", True))
        present = [index for index in tests if index in self._items]
        for index, following in zip(present, [*present[1:], None], strict=False):
            item, after = self._items[index], None if following is None else self._items[following]
            if not is_needed(index):
                internals.leave_others(after or item)
                continue
            self._has_failed = self.has_escaped = self._has_threads = False
            random.seed(index)
            before(index)
            if self._is_lean[index]:
                self._has_failed = self._lean.run(item, after, lambda: False) != "passed"
            else:
                self._config.hook.pytest_runtest_protocol(item=item, nextitem=after)
            yield index, not self._has_failed

    def record_each(
        self,
        tests: Sequence[int],
        all_state: Callable[[int], bool],
        is_wanted: Callable[[int], bool] = lambda _: True,
        *,
        are_independent: bool = False,
    ) -> Iterator[tuple[int, Trace]]:
        """A test that is not wanted runs all the same, unrecorded, unless the tests are independent."""
        started = set()

        def start(index: int) -> None:
            if is_wanted(index):
                started.add(index)
                self._recorder.start(all_state=all_state(index))

        for index, passed in self.run_each(tests, start, lambda index: not are_independent or is_wanted(index)):
            if index not in started:
                continue
            trace = self._recorder.stop()
            trace["passed"] = passed
            trace["is_whole"] &= not (self.has_escaped or self._has_threads)
            yield index, trace

    def in_a_fork(self, work: Callable[[], T], seconds: int) -> T | None:
        """What `work` returns, which is plain data; None where it crashed or hung."""
        internals.discard_captured_output(self._config)
        reader, writer = os.pipe()
        if not (pid := os.fork()):
            try:
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(seconds)
                result: Any = work()
                data = marshal.dumps(result)
                with open(writer, "wb") as stream:
                    stream.write(len(data).to_bytes(8) + data)
            finally:
                _exit(0)
        os.close(writer)
        with open(reader, "rb") as pipe:
            data = pipe.read(int.from_bytes(pipe.read(8)))
        os.waitpid(pid, 0)
        try:
            found: T = marshal.loads(data)
        except (EOFError, ValueError, TypeError):
            return None
        return found

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._has_failed |= report.failed

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _FREQUENT:
            return
        if event == "exec":
            self.has_escaped |= getattr(arguments[0], "co_filename", None) in self._sources
        elif event == "open":
            if arguments[2] & (os.O_WRONLY | os.O_RDWR):
                self._recorder.note_outside_effect()
        elif event[0] in "ost":
            self.has_escaped |= event.startswith(_SPAWNING)
            if event.startswith(_OUTSIDE):
                self._recorder.note_outside_effect()
