"""What all the checks share: the baseline, what is known of each test, and a way to run chosen tests again."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future
from types import MappingProxyType
from typing import Any

from auditor.checks.observation import Observations
from auditor.checks.outline import Outlines
from auditor.checks.usage import Usage, Usages
from auditor.core import CannotAudit
from auditor.execution import Baseline, Bench, Limit, Run, Start
from auditor.worker.protocol.events import Fault, Trying, Worked
from auditor.worker.protocol.orders import Chosen, Job, Probes, RepeatsOrder

_PROTOCOL_SECONDS = 0.001  # what pytest adds to each test
_NOTHING: Mapping[str, Any] = MappingProxyType({})


class Inquiry:
    def __init__(self, bench: Bench, outlines: Outlines, baseline: Baseline) -> None:
        self.bench = bench
        self.project = bench.project
        self.outlines = outlines
        self.baseline = baseline
        self.cases = baseline.cases
        self.observations = Observations(outlines, baseline)
        self.seen = self.observations.tests
        self.passing = [index for index in baseline.kept if self.cases[index].outcome == "passed"]
        self._usages = Usages(outlines)

    def usage(self, index: int) -> Usage | None:
        return self._usages.of(self.cases[index].file, self.cases[index].place[0])

    def seconds(self, indexes: Iterable[int]) -> float:
        return sum(self.cases[index].seconds + _PROTOCOL_SECONDS for index in indexes)

    def chosen(self, indexes: Iterable[int]) -> Chosen:
        return [(index, *self.cases[index].place) for index in indexes]

    def repeat(
        self,
        order: Sequence[int],
        *,
        canaries: Sequence[int] = (),
        unwatched: Sequence[int] = (),
        files: Mapping[str, bytes] = _NOTHING,
        hash_seed: int | None = None,
    ) -> Future[Run]:
        tests = sorted({*order, *canaries})
        repeats = RepeatsOrder(
            tests=self.chosen(tests), order=list(order), canaries=list(canaries), unwatched=list(unwatched)
        )
        return self.start({"repeats": repeats}, tests, files=files, hash_seed=hash_seed)

    def start(
        self,
        probes: Probes,
        tests: Iterable[int],
        *,
        files: Mapping[str, bytes] = _NOTHING,
        hash_seed: int | None = None,
        patience: float = 20.0,
    ) -> Future[Run]:
        """Has a probe run some tests in a process of their own. Its events name them by the baseline's indexes."""
        job: Job = {"report": True, "ignore": self.baseline.job()["ignore"], "probes": probes}
        # Events come with each test, so silence means that one hangs.
        slowest = max((self.cases[index].seconds for index in tests), default=0.0)
        start_up = max(0.0, self.baseline.run.seconds - sum(case.seconds for case in self.cases))
        limit = Limit(stall=patience + 5 * (slowest + start_up), total=60 + 40 * self.baseline.run.seconds)
        start: Start = self.bench.start if hash_seed is None else "plain"
        variables = {} if hash_seed is None else {"PYTHONHASHSEED": str(hash_seed)}
        return self.bench.submit(lambda lane: _unless_faulty(lane.run(start, job, limit, files, variables)))


def unfinished(run: Run) -> int | None:
    """The test in which a probe's run hung or ended."""
    tried = run.all(Trying)
    return tried[-1].index if tried and not run.first(Worked) else None


def _unless_faulty(run: Run) -> Run:
    # A test that gets a wrong value may bring the worker down; only a traceback of ours is our fault.
    for event in run.all(Fault):
        if event.message.startswith("Traceback"):
            raise CannotAudit(f"An evidence check failed.\n{event.message}", "This is a bug in audit; report it.")
    return run
