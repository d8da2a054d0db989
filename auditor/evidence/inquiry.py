"""What all the checks share: the baseline, what is known of each test, and a way to run chosen tests again."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from types import MappingProxyType
from typing import Any

from auditor.engine.baseline import Baseline
from auditor.engine.bench import Bench
from auditor.engine.clock import Limit
from auditor.engine.run import Run
from auditor.errors import CannotAudit
from auditor.evidence.observation import Observations
from auditor.evidence.outline import Outlines
from auditor.evidence.usage import Usage, Usages
from auditor.worker.protocol import Job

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

    def start(
        self,
        probe: str,
        tests: Iterable[int],
        *,
        files: Mapping[str, bytes] = _NOTHING,
        hash_seed: int | None = None,
        patience: float = 20.0,
        **options: object,
    ) -> Future[Run]:
        """Has a probe run some tests in a process of their own. Its events name them by the baseline's indexes."""
        places = [(index, *self.cases[index].place) for index in tests]
        job: Job = {"report": True, "ignore": self.baseline.job()["ignore"]}
        job["probes"] = {probe: {"tests": places, **options}}
        # Events come with each test, so silence means that one hangs.
        slowest = max((self.cases[index].seconds for index, _, _ in places), default=0.0)
        start_up = max(0.0, self.baseline.run.seconds - sum(case.seconds for case in self.cases))
        limit = Limit(stall=patience + 5 * (slowest + start_up), total=60 + 40 * self.baseline.run.seconds)
        route = self.bench.whole_route if hash_seed is None else "plain"
        variables = {} if hash_seed is None else {"PYTHONHASHSEED": str(hash_seed)}
        return self.bench.submit(lambda lane: _unless_faulty(lane.run(route, job, limit, files, variables)))


def unfinished(run: Run) -> int | None:
    """The test in which a probe's run hung or ended."""
    tried = run.all("trying")
    return int(tried[-1]["index"]) if tried and not run.first("worked") else None


def _unless_faulty(run: Run) -> Run:
    # A test that gets a wrong value may bring the worker down; only a traceback of ours is our fault.
    for event in run.all("fault"):
        if event["message"].startswith("Traceback"):
            raise CannotAudit(f"An evidence check failed.\n{event['message']}", "This is a bug in audit; report it.")
    return run
