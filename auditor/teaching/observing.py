"""The runs in which survivors are watched."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from auditor.engine.baseline import Baseline
from auditor.engine.bench import Bench
from auditor.engine.clock import Limit
from auditor.engine.judge import Judge
from auditor.engine.lane import Lane
from auditor.engine.reach import Tests, indexes_of
from auditor.engine.run import Run
from auditor.teaching.exposure import Exposure
from auditor.worker.diagnosing.differences import Difference, Trace, steady_difference
from auditor.worker.diagnosing.orders import Bounds, Observed, Order
from auditor.worker.protocol import Job

# Only against a hang: the bounds decide what is looked at.
_GRACE_SECONDS = 20
_SLOWDOWN_ALLOWED = 20
_WORTH_A_LANE = 12


@dataclass(frozen=True)
class Effort:
    bounds: Bounds
    slowest_test: float  # seconds
    imports: int  # how many mutants may get a fresh import of their own


USUAL = Effort({"evaluations": 2000, "tests": 20, "work": 3000}, slowest_test=0.1, imports=0)
THOROUGH = Effort({"evaluations": 20_000, "tests": 200, "work": 60_000}, slowest_test=5.0, imports=8)


class Observatory:
    def __init__(self, bench: Bench, baseline: Baseline, judge: Judge, effort: Effort) -> None:
        self._bench = bench
        self._baseline = baseline
        self._judge = judge
        self._map = judge.reach_map
        self._effort = effort
        self._slow = self._map.slower_than(effort.slowest_test)
        self._heavy = self._map.slower_than(effort.slowest_test / 4)

    def watch(self, exposures: Sequence[Exposure]) -> dict[str, Observed]:
        """By id, for the mutants that can be put into functions that are already imported."""
        orders = [order for each in exposures if each.kind != "import" and (order := self._order(each))["tests"]]
        orders.sort(key=lambda order: (order["edit"]["file"], order["edit"]["start"]))
        lanes = max(1, min(self._bench.project.jobs, len(orders) // _WORTH_A_LANE))
        # Neighbours share records of the unchanged code, but they also cost alike, so they are dealt out in hands.
        shares: list[list[Order]] = [[] for _ in range(lanes)]
        for start in range(0, len(orders), _WORTH_A_LANE):
            shares[start // _WORTH_A_LANE % lanes] += orders[start : start + _WORTH_A_LANE]
        runs = self._bench.map(self._watch_in, list(filter(None, shares)))
        return {event["id"]: cast(Observed, event) for run in runs for event in run.all("observed")}

    def compare_imports(self, exposures: Sequence[Exposure]) -> dict[str, Difference]:
        """By id, what a test saw differently once the mutant was imported afresh."""
        by_tests: dict[tuple[int, ...], list[Exposure]] = defaultdict(list)
        for exposure in exposures[: self._effort.imports]:
            if tests := sorted(self._varied(exposure.tests)[: self._effort.bounds["tests"]]):
                by_tests[tuple(tests)].append(exposure)
        found = self._bench.map(lambda lane, tests: self._compare_in(lane, tests, by_tests[tests]), list(by_tests))
        return {id: difference for each in found for id, difference in each.items()}

    def _order(self, exposure: Exposure) -> Order:
        candidate = exposure.candidate
        return {
            "id": candidate.mutant.id,
            "edit": candidate.edit,
            "homes": self._map.homes(candidate),
            "tests": self._varied(exposure.tests) + self._varied(exposure.unseen & ~exposure.tests),
            "heavy": list(indexes_of((exposure.tests | exposure.unseen) & self._heavy)),
            "runners": list(indexes_of(exposure.tests)),
        }

    def _varied(self, tests: Tests) -> list[int]:
        """One case of each test function before a second of any."""
        cases, seen, ranks = self._baseline.cases, Counter[str](), {}
        for index in indexes_of(tests & ~self._slow):
            ranks[index] = seen[group := cases[index].key["group"]]
            seen[group] += 1
        return sorted(ranks, key=ranks.__getitem__)

    def _watch_in(self, lane: Lane, orders: list[Order]) -> Run:
        tests = sorted({test for order in orders for test in order["tests"]})
        entangled = [test for test in tests if not self._map.are_independent(1 << test)]
        options = {**self._options(tests), "orders": orders, "entangled": entangled}
        if self._judge.has_warm_route(lane):
            job: Job = {"take_over": ("diagnosis", options), "keep_going": True}
            return lane.run("warm", job, self._limit(options, len(orders)))
        return lane.run(self._bench.whole_route, self._whole_job(options), self._limit(options, len(orders)))

    def _compare_in(self, lane: Lane, tests: Sequence[int], exposures: list[Exposure]) -> dict[str, Difference]:
        def record(files: dict[str, bytes], *, as_control: bool = False) -> dict[int, Trace]:
            options = {**self._options(tests), "as_control": as_control}
            run = lane.run(self._bench.whole_route, self._whole_job(options), self._limit(options, 1), files)
            return {event["test"]: event["trace"] for event in run.all("recorded")}

        references = record({})
        changed = {each.candidate.mutant.id: record(each.candidate.files()) for each in exposures}
        controls, found = record({}, as_control=True), {}
        for id, traces in changed.items():
            common = (test for test in traces if test in references and test in controls)
            differences = (steady_difference(test, references[test], traces[test], controls[test]) for test in common)
            if difference := next(filter(None, differences), None):
                found[id] = difference
        return found

    def _options(self, tests: Iterable[int]) -> dict[str, Any]:
        return {
            "tests": [(index, *self._baseline.cases[index].place) for index in tests],
            "bounds": self._effort.bounds,
            "seconds": _GRACE_SECONDS + int(_SLOWDOWN_ALLOWED * self._baseline.run.seconds),
        }

    def _whole_job(self, options: dict[str, Any]) -> Job:
        usual = self._baseline.job()
        probes = {**usual.get("probes", {}), "diagnosis": options}
        return {"ignore": usual["ignore"], "probes": probes, "keep_going": True}

    @staticmethod
    def _limit(options: dict[str, Any], mutants: int) -> Limit:
        return Limit(total=2 * options["seconds"] + mutants)
