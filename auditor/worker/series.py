"""Trying many mutants in one fork, since most die by a test that costs a tenth of a fork.

A kill is a test that fails with the mutant, passes without it, and fails with it again. It is reported only once a
look at the shared state shows that the fork is still as it began. Whatever else happens, the mutant is left for a
fork of its own.
"""

from __future__ import annotations

import contextlib
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import CodeType, FrameType
from typing import Any, Literal

import pytest

from . import identity, internals, paths
from .effects import Effects
from .events import Events
from .lean import LeanRunner
from .protocol import SeriesOrder, Setup, Trial
from .snapshot import are_same, plain_contents
from .state import SharedState
from .swapping import Swap, Swapper

# `unfit`: the test cannot run in a series, or not again.
Outcome = Literal["passed", "failed", "stuck", "unfit"]

# A long look for a killer is wasted on a survivor, whose own fork repeats it, so it is for where such looks have paid.
_LONGEST_SEARCH, _BRIEF_SEARCH = 0.1, 0.003  # seconds, as are the next
_SAVED_BY_A_KILL, _EARNED_BY_ANY_SEARCH, _MOST_CREDIT = 0.04, 0.003, 0.4
_STUCK_SEARCH_SECONDS = 1.0  # Without a killer, such a mutant may use up the whole time limit.
_RECENT_KILLERS = 6
# Held here because tests patch them. `signal.signal` spends most of its time on naming the old handler.
_now, _set_handler, _set_timer = time.perf_counter, sys.modules["_signal"].signal, getattr(signal, "setitimer", None)


class _Stuck(BaseException):
    pass


class _Unbuilt(Exception):
    """Working out the mutated value raised, before anything was changed."""


class Series:
    """A pytest plugin, for the tests and subtests whose failure comes as a report."""

    def __init__(
        self,
        setup: Setup,
        events: Events,
        items: Sequence[pytest.Item],
        lean: LeanRunner,
        swapper: Swapper,
        state: SharedState,
    ) -> None:
        self._setup = setup
        self._events = events
        self._items = items
        self._lean = lean
        self._swapper = swapper
        self._state = state
        self._effects = Effects(setup)
        self._relative = paths.source_finder(setup)
        self._at_import: Any = events.entered() if events.entered else None
        self._patience: dict[int, float] = {}
        self._begun: dict[int, tuple[Callable[[], None], list[object]]] = {}
        self._hooked: set[str] = set()
        self._killers: dict[int, None] = {}
        self._credit = _LONGEST_SEARCH  # the seconds that long looks may yet take in vain
        self._has_failed = self._was_interrupted = False

    def run(
        self, order: SeriesOrder, hooked: Iterable[str], run_as_in_the_suite: Callable[[list[pytest.Item]], object]
    ) -> None:
        """`run_as_in_the_suite` does not return where a test fails."""
        self._hooked = set(hooked)
        self._patience, prerequisites = dict(order["tests"]), order["prerequisites"]
        for trial in order["trials"]:
            if due := [self._items[test] for test in prerequisites if test <= trial["after"]]:
                del prerequisites[: len(due)]
                self._events.emit("preparing")
                internals.leave_others(due[0])
                run_as_in_the_suite(due)
                self._effects.changed_files()
                self._state.change()
                self._events.emit("prepared")
            found = self._try(trial, every=order["every"])
            if self._effects.changed_files() or self._state.change() != "none":
                return
            self._events.emit("tried", **found)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._has_failed |= report.failed and not hasattr(report, "wasxfail")

    def _try(self, trial: Trial, *, every: bool) -> dict[str, Any]:
        swaps = self._swapper.swaps(trial["edit"], trial["homes"], trial["table"], counts_steps=False)
        outcomes: dict[str, list[int]] = {"passed": [], "failed": [], "stuck": [], "unfit": []}
        if not swaps:
            return {**outcomes, "refused": swaps is None}
        tests, last = int(trial["tests"], 16), int(trial["last"], 16)
        try:
            with _in_place(swaps):
                for some in filter(None, (tests & ~last, last)):
                    if every or not outcomes["failed"]:
                        self._search(self._ranked(some, trial["guesses"]), outcomes, every=every)
        except _Unbuilt:
            return {**outcomes, "refused": True}
        if every and (outcomes["stuck"] or outcomes["unfit"]):
            return {**outcomes, "failed": []}
        entered: set[CodeType | None] = set()
        unproven = [test for test in outcomes["failed"] if not (every and test in self._killers)]
        for test in unproven:
            if not self._is_killer(test, swaps, entered):
                outcomes["failed"].remove(test)
        for test in outcomes["failed"]:
            self._killers.pop(test, None)
            self._killers[test] = None
        return {**outcomes, "entered": self._names(entered) if outcomes["failed"] else None}

    def _search(self, tests: Iterator[int], outcomes: dict[str, list[int]], *, every: bool) -> None:
        began, seconds = _now(), 0.0
        most = _LONGEST_SEARCH if self._credit > _SAVED_BY_A_KILL else _BRIEF_SEARCH
        for test in tests:
            outcome = self._run(test)
            outcomes[outcome].append(test)
            seconds = _now() - began
            if every:
                if outcome in ("stuck", "unfit"):
                    return
            elif outcome == "failed" or seconds > (_STUCK_SEARCH_SECONDS if outcomes["stuck"] else most):
                break
        if seconds > _BRIEF_SEARCH and most > _BRIEF_SEARCH:
            self._credit += _SAVED_BY_A_KILL if outcomes["failed"] else -seconds
        self._credit = min(max(self._credit, 0) + _EARNED_BY_ANY_SEARCH, _MOST_CREDIT)

    def _ranked(self, wanted: int, guesses: list[int]) -> Iterator[int]:
        recent = [test for test in reversed(self._killers) if wanted >> test & 1][:_RECENT_KILLERS]
        for tests in (guesses, recent, list(self._patience)):
            for test in tests:
                if wanted >> test & 1 and test in self._patience:
                    wanted ^= 1 << test
                    yield test

    def _is_killer(self, test: int, swaps: Sequence[Swap], entered: set[CodeType | None]) -> bool:
        with _noting_calls(entered) if self._at_import is not None else contextlib.nullcontext():
            if self._run(test) != "passed":
                self._patience.pop(test, None)
                return False
            with _in_place(swaps):
                return self._run(test) == "failed"

    def _run(self, test: int) -> Outcome:
        item, effects = self._items[test], self._effects
        if test not in self._patience or not self._rewind(test):
            self._patience.pop(test, None)
            return "unfit"
        self._has_failed = self._was_interrupted = False
        effects.spawned, effects.children, effects.read_sources, effects.ran_source = False, 0, set(), False
        began = _now()
        self._set_timers(self._patience[test])
        is_lean = self._lean.accepts(item) and identity.group_of(item) not in self._hooked
        outcome = self._lean.run_alone(item) if is_lean else _run_with_hooks(item)
        self._set_timers(0)
        is_stuck = _now() - began >= self._patience[test] or self._was_interrupted
        if outcome == "unsure":
            self._events.leave("unsure")
        # The mutant is not on the disk, which is where these would look for it.
        if effects.spawned or effects.children or effects.read_sources or effects.ran_source:
            del self._patience[test]
            return "unfit"
        return "stuck" if is_stuck else "failed" if self._has_failed else outcome

    def _rewind(self, test: int) -> bool:
        """False where the test would not find its parameters as they were collected."""
        item = self._items[test]
        contents = plain_contents(identity.parameters(item).values())
        if contents is None:
            return False
        if test not in self._begun:
            self._begun[test] = internals.rewinder(item), contents
            return True
        rewind, first_contents = self._begun[test]
        rewind()
        return are_same(contents, first_contents)

    def _set_timers(self, seconds: float) -> None:
        """Two, since a test may use one of them itself, and may leave its own handler behind."""
        assert _set_timer
        for timer, number in ((signal.ITIMER_REAL, signal.SIGALRM), (signal.ITIMER_VIRTUAL, signal.SIGVTALRM)):
            if seconds:
                _set_handler(number, self._interrupt)
            _set_timer(timer, seconds, seconds)

    def _interrupt(self, _number: int, frame: FrameType | None) -> None:
        """Only below the project's code, so that pytest's own records stay whole."""
        self._was_interrupted = True
        while frame:
            if paths.is_within(frame.f_code.co_filename, self._setup["root"]):
                raise _Stuck
            frame = frame.f_back

    def _names(self, entered: set[CodeType | None]) -> list[tuple[str, str]] | None:
        if self._at_import is None or None in entered:
            return None
        names = ((self._relative(code.co_filename), code.co_qualname) for code in entered if code)
        return sorted({*self._at_import, *((path, name) for path, name in names if path)})


def _run_with_hooks(item: pytest.Item) -> Literal["passed", "unsure"]:
    """A failure comes as a report."""
    marks = len(item.own_markers)
    try:
        internals.leave_others(item)
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
    except BaseException:
        return "unsure"
    return "unsure" if len(item.own_markers) != marks or item.session.shouldstop else "passed"


@contextlib.contextmanager
def _in_place(swaps: Sequence[Swap]) -> Iterator[None]:
    try:
        undoings = [swaps[0]()]
    except Exception:
        raise _Unbuilt from None
    undoings += [swap() for swap in swaps[1:]]
    yield
    for undo in reversed(undoings):
        undo()


@contextlib.contextmanager
def _noting_calls(entered: set[CodeType | None]) -> Iterator[None]:
    """None among them says that some may be missing."""
    by_id: dict[int, CodeType] = {}  # Hashing a code object is slow.

    def note(frame: FrameType, _event: str, _value: object) -> None:
        code = frame.f_code
        by_id[id(code)] = code

    sys.settrace(note)
    yield
    if sys.gettrace() is not note:
        entered.add(None)
    sys.settrace(None)
    entered.update(by_id.values())
