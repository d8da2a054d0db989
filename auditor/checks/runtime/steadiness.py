"""Flaky and order-dependent tests.

A test is flaky when two processes that do exactly the same give it different outcomes. A test that merely cannot run
twice in one process, or fails the same way whenever the order is reversed, is not.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

from auditor.checks.inquiry import Inquiry, unfinished
from auditor.checks.model import Flaw
from auditor.checks.static.chance import find_chance
from auditor.execution import Run
from auditor.worker.protocol.events import PlantingCanaries, Repeated

_REPEATS = 12  # A test that fails half the time passes them all once in 4,096.
_REPEATING_SECONDS = 0.3
_CONFIRMING_SECONDS = 2.0
_PROCESSES = 7
_HASH_SEEDS = (1, 2, 3, 4)
_SMALL_SUITE = 60  # tests; for a larger one, new interpreters are not started on mere suspicion

Outcomes = dict[int, list[bool]]  # by test, whether each of its runs failed


@dataclass
class Steadiness:
    flaky: dict[int, Flaw] = field(default_factory=dict)
    order_dependent: dict[int, Flaw] = field(default_factory=dict)


def start_reversed(inquiry: Inquiry, then: Sequence[int] = ()) -> Future[Run]:
    """This run also plants the failures by which tampering is found."""
    return inquiry.repeat([*inquiry.passing[::-1], *then], canaries=inquiry.passing)


class SteadinessCheck:
    def __init__(self, inquiry: Inquiry, reversed_run: Future[Run] | None = None) -> None:
        """`reversed_run` is for a caller that has started it already."""
        self._inquiry = inquiry
        self._backwards = inquiry.passing[::-1]
        red = [i for i, case in enumerate(inquiry.cases) if case.outcome == "failed" and case.seconds]
        self.chance = find_chance(inquiry, inquiry.passing + red)
        self._red = set(red)
        repeated = self._affordable([i for i in self.chance.each_run if i not in self._red], _REPEATING_SECONDS)
        self.reversed_run = reversed_run or start_reversed(inquiry, repeated * _REPEATS)
        self._repeating = inquiry.repeat(repeated * _REPEATS) if reversed_run and repeated else None
        self._messages: dict[int, str] = {}

    def result(self) -> Steadiness:
        inquiry, chance, found = self._inquiry, self.chance, Steadiness()
        is_small = len(inquiry.cases) <= _SMALL_SUITE
        hashing = self._affordable(chance.hash_order, _CONFIRMING_SECONDS) if is_small else []
        by_hash = [inquiry.repeat(hashing, hash_seed=seed) for seed in _HASH_SEEDS] if hashing else []
        first = self._outcomes(self.reversed_run)
        backwards = {index for index, failed in first.items() if failed[0]}
        suspects = {index for index, failed in first.items() if any(failed)}
        if self._repeating:
            suspects |= {index for index, failed in self._outcomes(self._repeating).items() if any(failed)}
        suspects |= {index for index in inquiry.passing if inquiry.seen[index].has_failed}
        suspects |= self._red.intersection(chance.each_run)
        suspects.update(chance.each_process if is_small else ())
        flaky = self._confirm(sorted(suspects), backwards) if suspects else set()
        for index in flaky | inquiry.baseline.unsteady:
            reason = "passes in one run of the unchanged code and fails in the next, so it earns no kills"
            found.flaky[index] = Flaw("flaky-test", reason, self._messages.get(index))
        if by_hash:
            runs = [self._outcomes(run) for run in by_hash]
            if any(any(failed) != (index in self._red) for run in runs for index, failed in run.items()):
                runs.append(self._outcomes(inquiry.repeat(hashing)))
            for index in _differing(runs) - flaky:
                reason = "passes or fails with the order of a set, which PYTHONHASHSEED decides, so it earns no kills"
                found.flaky[index] = Flaw("flaky-test", reason, self._messages.get(index))
        for index in sorted(backwards - set(found.flaky)):
            reason = "fails when the tests run in reverse order"
            found.order_dependent[index] = Flaw("order-dependent", reason, self._messages.get(index))
        return found

    def _confirm(self, suspects: list[int], backwards: set[int]) -> set[int]:
        """Only a failure in reverse order needs the whole suite again."""
        inquiry = self._inquiry
        opening = self._backwards if backwards else []
        rounds = max(1, min(_REPEATS, int(_CONFIRMING_SECONDS / inquiry.seconds(suspects))))
        order = opening + suspects * rounds
        is_drawn_early = not set(self.chance.each_process).isdisjoint(suspects)
        count = _PROCESSES if is_drawn_early and inquiry.seconds(order) < _CONFIRMING_SECONDS else 2
        unwatched = sorted(set(opening).difference(suspects))
        runs = [self._outcomes(run) for run in [inquiry.repeat(order, unwatched=unwatched) for _ in range(count)]]
        relented = {index for index in backwards for run in runs if index in run and not run[index][0]}
        return (_differing(runs) | relented) & set(suspects)

    def _affordable(self, indexes: Iterable[int], seconds: float) -> list[int]:
        chosen = []
        for index in sorted(indexes, key=lambda index: self._inquiry.cases[index].seconds):
            seconds -= _REPEATS * self._inquiry.seconds([index])
            if seconds < 0:
                break
            chosen.append(index)
        return sorted(chosen)

    def _outcomes(self, pending: Future[Run]) -> Outcomes:
        run, outcomes = pending.result(), defaultdict(list)
        for event in run.all(Repeated):
            outcomes[event.index].append(event.outcome == "failed")
            if event.message:
                self._messages.setdefault(event.index, event.message)
        if (index := unfinished(run)) is not None and not run.first(PlantingCanaries):
            outcomes[index].append(True)
        return dict(outcomes)


def _differing(runs: list[Outcomes]) -> set[int]:
    return {
        index
        for run in runs[1:]
        for index, failed in run.items()
        if any(ours != theirs for ours, theirs in zip(failed, runs[0].get(index, ()), strict=False))
    }
