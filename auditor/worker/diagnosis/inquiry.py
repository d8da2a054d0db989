"""The diagnosis of many survivors in forks of one pytest: first who may be affected, then who could see it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from ..inject.infection import Hooks, Infection
from ..inject.swapping import Swaps
from ..protocol.events import Observed, Trace
from ..protocol.orders import Bounds
from .calls import Recorder
from .differences import look_alike, steady_difference
from .running import TestRunner
from .subjects import Subject, Subjects

Tests = tuple[int, ...]
Traces = dict[int, Trace]

# A record with gaps can show a difference but never sameness, so fewer of those are worth making.
_COST_OF_GAPS = 4


@dataclass
class _Trial:
    subject: Subject
    observed: Observed
    tests: Tests = ()
    differing: Traces = field(default_factory=dict)


class Inquiry:
    """`entangled` tests leave something behind or share a fixture, so what they see depends on who ran before."""

    def __init__(
        self, runner: TestRunner, recorder: Recorder, bounds: Bounds, entangled: Collection[int], seconds: int
    ) -> None:
        self._runner = runner
        self._recorder = recorder
        self._bounds = bounds
        self._entangled = frozenset(entangled)
        self._seconds = seconds

    def observe(self, subjects: Subjects, hooks: Hooks) -> Iterator[Observed]:
        trials = list(self._screen(subjects, hooks))
        # Tests that stand alone share one record of the unchanged code; others need one in the very same order.
        batches: dict[Tests, list[_Trial]] = defaultdict(list)
        for trial in trials:
            if trial.tests:
                batches[() if self._entangled.isdisjoint(trial.tests) else trial.tests].append(trial)
            else:
                yield trial.observed
        for order, batch in batches.items():
            self._compare(batch, order)
            yield from (trial.observed for trial in batch)

    def _screen(self, subjects: Subjects, hooks: Hooks) -> Iterator[_Trial]:
        watches = {subject.order["id"]: subject.watch for subject in subjects.ready if subject.watch}
        tests = sorted({test for subject in subjects.ready if subject.watch for test in subject.order["tests"]})

        def run() -> tuple[set[int], dict[str, Infection]]:
            hooks.install()
            _apply(subjects.instrumenting)
            outcomes = self._runner.run_each(tests, lambda test: setattr(hooks, "test", test))
            followed = {test for test, passed in outcomes if passed and not self._runner.has_escaped}
            return followed, {id: watch.infection() for id, watch in watches.items()}

        followed, infections = (self._runner.in_a_fork(run, self._seconds) if tests else None) or (set(), {})
        for subject in subjects.ready:
            order = subject.order
            observed = Observed(order["id"], [], [], None, None)
            suspects = order["tests"]
            if infection := infections.get(order["id"]):
                infected = set(infection["suspects"])
                unseen = set(order["runners"]).difference(infection["visitors"])
                observed.harmless = sorted(followed.intersection(order["tests"]) - infected - unseen)
                observed.sameness = infection["sameness"]
                suspects = [test for test in suspects if test in infected]
            suspects = [test for test in suspects if test not in order["heavy"]] or suspects[:1]
            yield _Trial(subject, observed, tuple(sorted(suspects[: self._bounds["tests"]])))

    def _compare(self, batch: list[_Trial], order: Tests) -> None:
        references = self._record_unchanged(batch, order or sorted({test for each in batch for test in each.tests}))
        for trial in batch:
            self._try(trial, references)
        if differing := [trial for trial in batch if trial.differing]:
            tests = order or sorted({test for trial in differing for test in trial.differing})
            controls = self._record_unchanged(batch, tests, as_control=True)
            for trial in differing:
                for test, trace in trial.differing.items():
                    if test in controls:
                        trial.observed.difference = steady_difference(test, references[test], trace, controls[test])

    def _try(self, trial: _Trial, references: Traces) -> None:
        tests = [test for test in trial.tests if test in references and references[test]["passed"]]
        tests = [test for test in tests if self._has_work_left(trial, references, before=test)]

        def run() -> tuple[list[int], Traces]:
            _apply(trial.subject.swaps)
            self._recorder.watched = trial.subject.watched
            alike: list[int] = []
            for test, trace in self._runner.record_each(tests, lambda _: not trial.subject.watched):
                if not look_alike(references[test], trace):
                    return alike, {test: trace}
                if trace["passed"] and trace["is_whole"] and references[test]["is_whole"]:
                    alike.append(test)
            return alike, {}

        if tests and (found := self._runner.in_a_fork(run, self._seconds)):
            trial.observed.alike, trial.differing = found

    def _has_work_left(self, trial: _Trial, references: Traces, before: int) -> bool:
        earlier = (references[test] for test in trial.tests if test < before and test in references)
        spent = (trace["work"] * (1 if trace["is_whole"] else _COST_OF_GAPS) for trace in earlier if trace["passed"])
        return sum(spent) < self._bounds["work"]

    def _record_unchanged(self, batch: list[_Trial], tests: Sequence[int], *, as_control: bool = False) -> Traces:
        def run() -> Traces:
            self._recorder.watched = {key: names for each in batch for key, names in each.subject.watched.items()}
            self._recorder.names_calls = as_control
            readers = {test for trial in batch if not trial.subject.watched for test in trial.tests}
            with_other_addresses = move_addresses() if as_control else None
            traces: Traces = {}

            def is_wanted(test: int) -> bool:
                return as_control or any(test in t.tests and self._has_work_left(t, traces, test) for t in batch)

            alone = self._entangled.isdisjoint(tests)
            for test, trace in self._runner.record_each(tests, readers.__contains__, is_wanted, are_independent=alone):
                traces[test] = trace
            del with_other_addresses
            return traces

        return self._runner.in_a_fork(run, self._seconds) or {}


def move_addresses() -> object:
    """Forks allocate alike. While the result lives, an `id` or a default hash is another than in the last fork."""
    return [bytes(size) for size in range(2, 512, 8) for _ in range(67)], [object() for _ in range(1021)]


def _apply(swaps: Swaps) -> None:
    for swap in swaps:
        swap()
