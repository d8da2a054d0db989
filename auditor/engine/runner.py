"""Carrying out an attempt in a lane, with a mutant or, as a control, without."""

from __future__ import annotations

import threading

from auditor.engine.baseline import Baseline, changing_groups, patience
from auditor.engine.bench import Bench
from auditor.engine.clock import Limit
from auditor.engine.lane import Lane, Route
from auditor.engine.plan import Attempt
from auditor.engine.reach import ReachMap, indexes_of, tests_of
from auditor.engine.run import Ending, Run
from auditor.engine.vetting import Candidate
from auditor.worker.protocol import Job

_GRACE_SECONDS = 3.0
_SLOWDOWN_ALLOWED = 5
# A loop is endless after 100 times its steps on the unchanged code, but never before ten million.
_STEP_FLOOR = 10_000_000
_STEP_FACTOR = 100
_UNLIMITED_STEPS = 2**31 - 1
_MOST_HOOKING_ROUNDS = 4


class Runner:
    def __init__(self, bench: Bench, baseline: Baseline, reach_map: ReachMap, step_floor: int | None = None) -> None:
        self._bench = bench
        self._baseline = baseline
        self._map = reach_map
        self._kept = baseline.kept
        self._standing: Job = {**baseline.job(), "tidy": reach_map.reached_outside}
        self._suite_seconds = reach_map.seconds(reach_map.everything)
        self._step_floor = step_floor or _STEP_FLOOR
        self._allowed_steps: dict[tuple[str, str, int], int] = {}  # by file, function and test, once counted
        self._hooked: frozenset[str] = frozenset()
        self._controls: dict[Attempt, bool] = {}
        self._control_locks: dict[Attempt, threading.Lock] = {}
        self._parked: dict[tuple[Lane, Route], bool] = {}
        self._warm_lock = threading.Lock()
        self._can_be_warm: bool | None = None

    def is_open(self, lane: Lane, attempt: Attempt) -> bool:
        """False where the attempt is known to prove nothing."""
        if attempt.route == "plain":
            return True
        if not self._bench.can_fork or self._controls.get(attempt) is False:
            return False
        if attempt.route == "fresh":
            return True
        if (lane, attempt.route) not in self._parked:
            self._parked[lane, attempt.route] = self._park(lane, attempt.route)
        return self._parked[lane, attempt.route] and (attempt.route == "cold" or self._warm_route_works(lane))

    def run(self, lane: Lane, attempt: Attempt, candidate: Candidate | None = None) -> Run:
        """The mutant goes to the disk, for whatever is imported anew, and into what is imported already."""
        run = self._run(lane, attempt, candidate)
        if candidate and run.first("endless") and self._allow_more_steps(lane, attempt, candidate, run):
            return self.run(lane, attempt, candidate)
        return run

    def _allow_more_steps(self, lane: Lane, attempt: Attempt, candidate: Candidate, run: Run) -> bool:
        """Counts the unchanged function's steps, which only a mutant that has used up the floor makes necessary."""
        mutant, tests = candidate.mutant, self._tests(attempt)
        key = mutant.file, mutant.function, tests[max(run.last_started, 0)]
        if key in self._allowed_steps:
            return False
        job: Job = {"lean": attempt.lean, "hooked": sorted(self._hooked), "tests": tests, "keep_going": True}
        job |= {"swap": {**candidate.edit, "text": mutant.original}, "steps": [_UNLIMITED_STEPS]}
        ended = lane.run("warm", job, self._limit(lane, attempt)).first("ended")
        counts = ended["steps"] if ended else [_UNLIMITED_STEPS] * len(tests)
        for index, count in zip(tests, counts, strict=True):
            allowed = min(max(self._step_floor, _STEP_FACTOR * count), _UNLIMITED_STEPS)
            self._allowed_steps[mutant.file, mutant.function, index] = allowed
        return self._allowed_steps[key] > self._step_floor

    def _tests(self, attempt: Attempt) -> list[int]:
        return self._kept if attempt.tests is None else list(attempt.tests)

    def _run(self, lane: Lane, attempt: Attempt, candidate: Candidate | None) -> Run:
        job: Job = {"lean": attempt.lean, "hooked": sorted(self._hooked), "keep_going": attempt.keep_going}
        if attempt.tests is not None:
            job["tests"] = list(attempt.tests)
        if attempt.tests is not None and attempt.route == "cold":
            job["names"] = self._map.early.names_on_the_way(attempt.tests)
        if attempt.seed is not None:
            job["seed"] = attempt.seed
        if attempt.watches_calls_into:
            job["callers"] = attempt.watches_calls_into
        if attempt.route == "warm" and candidate:
            place = candidate.mutant.file, candidate.mutant.function
            job["swap"] = candidate.edit
            job["homes"], job["table"] = self._map.homes(candidate), self._map.early.table(candidate)
            job["redo"] = candidate.may_redo
            job["steps"] = [self._allowed_steps.get((*place, i), self._step_floor) for i in self._tests(attempt)]
            if attempt.tests and attempt.is_conclusive:
                job["watch"] = list(indexes_of(self._map.open_writers))
                job["watch_own"] = list(indexes_of(self._map.writers & ~self._map.open_writers))
        if attempt.route in ("plain", "fresh"):
            job |= self._standing
            if attempt.tests is not None:
                job["known"] = [case.key for case in self._baseline.cases]
        run = lane.run(attempt.route, job, self._limit(lane, attempt), candidate.files() if candidate else {})
        if (unsure := run.first("unsure")) and unsure.get("group"):
            self._hooked |= {unsure["group"]}
        return run

    @property
    def hooked(self) -> frozenset[str]:
        """The groups that pass only under pytest's whole protocol."""
        return self._hooked

    def ending(self, run: Run) -> Ending:
        return run.ending(self._baseline.exit_code)

    def passes_unchanged(self, lane: Lane, attempt: Attempt) -> bool:
        """A detection counts only where the very same run is green without the mutant."""
        is_repeatable = not self._map.reached_outside  # A mutant may have left something outside the copy.
        if attempt.route == "plain" and is_repeatable and self._bench.whole_route == "plain":
            return True
        key = Attempt(attempt.route, attempt.tests, attempt.lean, seed=attempt.seed)
        with self._control_locks.setdefault(key, threading.Lock()):  # Or two lanes would each run the whole suite.
            return self._control(lane, attempt, key, is_repeatable=is_repeatable)

    def _control(self, lane: Lane, attempt: Attempt, key: Attempt, *, is_repeatable: bool) -> bool:
        if key not in self._controls or not is_repeatable:
            hooked = self._hooked
            run = self.run(lane, attempt)
            passed = self.ending(run) == "passed"
            if not passed and attempt.lean and (index := self.index_of_last(attempt, run)) is not None:
                self._hooked |= {self._baseline.cases[index].place[0]}
            if not passed and self._hooked != hooked:
                return False  # Under pytest's whole protocol, that test may pass next time.
            self._controls[key] = passed
        return self._controls[key]

    def index_of_last(self, attempt: Attempt, run: Run) -> int | None:
        """The test that was running at the end, where the collection is known to be the baseline's."""
        indexes = self._tests(attempt)
        if not 0 <= run.last_started < len(indexes):
            return None
        index = indexes[run.last_started]
        failed = run.first("failed")
        is_certain = attempt.route == "warm" or attempt.tests is not None
        return index if is_certain or (failed and failed["id"] == self._baseline.cases[index].id) else None

    def _limit(self, lane: Lane, attempt: Attempt) -> Limit:
        """A fork may take as long as a new pytest could, less the start that it is spared."""
        if timeout := self._bench.project.timeout:
            return Limit(timeout)
        seconds = self._baseline.run.seconds + lane.start_seconds
        if attempt.tests is not None:
            seconds -= max(0.0, self._suite_seconds - self._map.seconds(tests_of(attempt.tests)) - _GRACE_SECONDS)
        spared = 0 if attempt.route == "plain" else lane.start_seconds
        return Limit(_GRACE_SECONDS + _SLOWDOWN_ALLOWED * seconds - spared)

    def _park(self, lane: Lane, route: Route) -> bool:
        known = [case.key for case in self._baseline.cases]
        if route == "cold":
            stage = self._map.untouched_until
            job: Job = {**self._standing, "park": stage, "known": known, "preload": self._map.preload}
            return lane.park(route, job, patience(self._bench.project)).exit_code == 0
        if self._can_be_warm is False:
            return False
        job = {**self._standing, "park": "collected", "preload": self._map.preload}
        run = lane.park(route, job, patience(self._bench.project))
        parked = run.first("parked")
        places = [(key["group"], key["nth"]) for key in parked["tests"]] if parked else None
        if parked and parked["forkable"] and run.exit_code == 0 and places == [c.place for c in self._baseline.cases]:
            self._map.add_changing_groups(changing_groups(known, parked["tests"]))
            return True
        lane.unpark(route)
        return False

    def _warm_route_works(self, lane: Lane) -> bool:
        """A fork may have lost something that the suite needs; the whole of it must pass there once."""
        if self._can_be_warm is None:
            with self._warm_lock:
                if self._can_be_warm is None:
                    ladder = [Attempt("warm", lean=True)] * _MOST_HOOKING_ROUNDS + [Attempt("warm")]
                    self._can_be_warm = any(self.passes_unchanged(lane, attempt) for attempt in ladder)
        return self._can_be_warm
