"""Running the candidate's tests on the reference, and on the reference with each named bug."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from auditor.engine.baseline import Baseline, Place, cases_of, patience
from auditor.engine.bench import Bench
from auditor.engine.clock import Limit
from auditor.engine.lane import Lane, Route
from auditor.engine.run import Run
from auditor.errors import CannotAudit
from auditor.grading.prepared import Modules, PreparedTask
from auditor.grading.stand_ins import StandIns
from auditor.worker.protocol import Job, Stage

_GRACE_SECONDS = 3.0
_SLOWDOWN_ALLOWED = 5
# Each round leaves out a test that hung on the reference, or ended the process.
_MOST_ROUNDS = 6


@dataclass(frozen=True)
class BugTrial:
    """Tests are named by their index in the baseline."""

    catchers: Mapping[str, list[int]] = field(default_factory=dict)  # by bug
    left_out: frozenset[int] = frozenset()  # they pass on the candidate's code, and not on the reference


def try_named_bugs(
    prepared: PreparedTask, bench: Bench, baseline: Baseline, stand_ins: StandIns, credited: frozenset[int]
) -> BugTrial:
    """Only `credited` tests catch a bug: by passing on the reference, and failing in the same run with the bug."""
    if not prepared.bugs or not credited:
        return BugTrial()
    suite = _Suite(bench, baseline, stand_ins)
    indexes = {baseline.cases[index].place: index for index in credited}
    skipped: list[Place] = []
    for _ in range(_MOST_ROUNDS):
        control = bench.do(lambda lane: suite.run(lane, prepared.reference, skipped, patience(bench.project)))
        began = control.all("began")
        if len(began) == len(control.all("outcome")):
            break
        skipped.append(cases_of(control)[began[-1]["index"]].place)
    witnesses = {case.place for case in cases_of(control) if case.outcome == "passed" and case.place in indexes}

    def catchers(lane: Lane, bug: Modules) -> list[int]:
        # As for a mutant: a fork may take as long as a new pytest could, less the start that it is spared.
        allowed = _GRACE_SECONDS + _SLOWDOWN_ALLOWED * (control.seconds + lane.start_seconds) - lane.start_seconds
        run = suite.run(lane, bug, skipped, Limit(allowed))
        return sorted(indexes[place] for place in witnesses & _failed(run, witnesses))

    found = bench.map(catchers, prepared.bugs.values()) if witnesses else [[] for _ in prepared.bugs]
    green = {index for index in credited if baseline.cases[index].outcome == "passed"}
    return BugTrial(dict(zip(prepared.bugs, found, strict=True)), frozenset(green - {indexes[p] for p in witnesses}))


def _failed(run: Run, places: set[Place]) -> set[Place]:
    if not run.first("collected"):
        return places
    broken = [event["id"] for event in run.all("uncollectable")]
    unloaded = {place for place in places for name in broken if place[0].startswith((f"{name}::", f"{name}/"))}
    return unloaded | {case.place for case in cases_of(run) if case.outcome == "failed"}


class _Suite:
    """Whole runs of the suite. They start from a pytest that is set up but has loaded nothing of the project."""

    def __init__(self, bench: Bench, baseline: Baseline, stand_ins: StandIns) -> None:
        self._bench = bench
        self._stand_ins = stand_ins
        self._job: Job = {"report": True, "probes": {"steady_random": {}}, "ignore": baseline.job()["ignore"]}
        trace, imported = baseline.traced.first("trace"), baseline.traced.first("imported")
        if trace and not trace["reached_outside"]:  # Otherwise the session's end may clear something away.
            self._job["probes"]["quick_exit"] = {}
        self._stage: Stage = imported["untouched_until"] if imported and bench.can_fork else "start"
        self._routes: dict[Lane, Route] = {}

    def run(self, lane: Lane, modules: Modules, skipped: list[Place], limit: Limit) -> Run:
        job: Job = {**self._job, "skip_places": skipped}
        run = lane.run(self._route(lane), job, limit, self._stand_ins.files(modules))
        if run.first("fault"):
            # Its words stay out of the message, since the tests ran beside the reference.
            raise CannotAudit("audit's worker failed while it tried the named bugs.", "Grade the submission again.")
        return run

    def _route(self, lane: Lane) -> Route:
        if lane not in self._routes:
            job: Job = {**self._job, "park": self._stage}
            is_parked = (
                self._stage == "collection" and lane.park("cold", job, patience(self._bench.project)).exit_code == 0
            )
            self._routes[lane] = "cold" if is_parked else self._bench.whole_route
        return self._routes[lane]
