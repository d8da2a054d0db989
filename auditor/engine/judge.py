"""Giving each mutant the status that a fresh pytest on the edited file would."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from auditor.engine.baseline import Baseline
from auditor.engine.bench import Bench
from auditor.engine.lane import Lane
from auditor.engine.matrix import Matrix
from auditor.engine.plan import PLAIN, Attempt, KillHistory, Planner
from auditor.engine.reach import Reach, ReachMap, tests_of
from auditor.engine.run import Ending, Run
from auditor.engine.runner import Runner
from auditor.engine.vetting import Candidate
from auditor.result import Mutant


class Judge:
    def __init__(self, bench: Bench, baseline: Baseline, reach_map: ReachMap, step_floor: int | None = None) -> None:
        self._baseline = baseline
        self._map = reach_map
        self._can_fork = bench.can_fork
        self._history = KillHistory()
        self._planner = Planner(reach_map, self._history)
        self._runner = Runner(bench, baseline, reach_map, step_floor)
        self._matrix = Matrix(baseline, self._runner)

    def judge(self, lane: Lane, candidate: Candidate) -> None:
        """Sets the status of the candidate's mutant, which stays `error` where no run could be believed."""
        mutant = candidate.mutant
        reach = self._map.of(mutant.file, candidate.reach)
        mutant.covered_by = reach.tests.bit_count()
        trouble = None
        refused = False
        candidate, attempts = self._plan(lane, candidate, reach)
        for attempt in attempts:
            if (refused and attempt.route == "warm") or not self._runner.is_open(lane, attempt):
                continue
            run = self._runner.run(lane, attempt, candidate)
            ending = self._ending(attempt, run)
            if ending == "passed" and attempt.is_conclusive:
                trouble = None
                break
            if ending in ("failed", "hung") and self._is_proven(lane, candidate, attempt, run):
                self._record_detection(mutant, attempt, run, ending)
                return
            refused = refused or any(event.get("refused") for event in run.all("unsure"))
            fault = run.first("fault")
            trouble = fault["message"] if fault else "the suite no longer passes on the unchanged code"
        if trouble:
            mutant.status, mutant.reason = "error", trouble
        elif reach or not self._map.files:
            mutant.status, mutant.diagnosis = "survived", "unknown"
            self._history.add_survivor(mutant)
        else:
            mutant.status, mutant.diagnosis = "no-coverage", "not-reached"

    def killers(self, lane: Lane, candidate: Candidate) -> list[int]:
        """Every test that fails or hangs on the mutant, by index. Raises CannotAudit where no run can tell."""
        reach = self._map.of(candidate.mutant.file, candidate.reach)
        return self._matrix.killers(lane, *self._plan(lane, candidate, reach))

    def _plan(self, lane: Lane, candidate: Candidate, reach: Reach) -> tuple[Candidate, Iterable[Attempt]]:
        if not self._map.everything:
            return candidate, ()
        if not self._can_fork:
            return candidate, (PLAIN,)
        if candidate.may_redo:
            redone = self._reach_when_redone(lane, candidate, reach)
            candidate, reach = replace(candidate, may_redo=redone is not None), reach if redone is None else redone
        return candidate, self._planner.attempts(candidate, reach)

    def _reach_when_redone(self, lane: Lane, candidate: Candidate, reach: Reach) -> Reach | None:
        """Who can notice a mutated decorator, where running it again does all that a fresh import would."""
        known, trial = self._map, Attempt("warm", (), lean=True, is_conclusive=False)
        if not (reach.at_import and known.is_complete and known.can_redo) or self._planner.must_import(candidate):
            return None
        if not self._runner.is_open(lane, trial):
            return None
        lines = self._runner.run(lane, trial, candidate).first("redone")
        if lines is None or known.of_places(lines["holding"]).at_import:
            return None
        return replace(known.of_places([*lines["holding"], *lines["elsewhere"]]), at_import=False)

    def _ending(self, attempt: Attempt, run: Run) -> Ending:
        ending = self._runner.ending(run)
        if ending == "crashed":
            # A signal may have come from elsewhere, or be the fork's doing.
            return "failed" if attempt.route == "plain" else "unsure"
        if attempt.tests is None:
            return ending
        is_doubtful = run.first("left-state") or not run.first("ended")
        return "unsure" if ending == "passed" and is_doubtful else ending

    def _is_proven(self, lane: Lane, candidate: Candidate, attempt: Attempt, run: Run) -> bool:
        """A part of the suite, or another order, may fail where the suite would not."""
        runner, failed = self._runner, run.first("failed")
        if attempt.tests is None:
            return runner.passes_unchanged(lane, attempt)
        killer = runner.index_of_last(attempt, run)
        if killer is None:
            # Whichever tests are wanted, a module that cannot be imported fails them.
            return bool(failed) and runner.passes_unchanged(lane, Attempt(attempt.route, lean=True))
        if failed and failed.get("in_teardown") and self._map.shares_a_fixture(killer):
            return False  # Its teardown may check what the other users of the fixture would have done.
        if attempt.route == "cold":
            return runner.passes_unchanged(lane, attempt)  # These keep the suite's order and their prerequisites.
        proof = self._planner.proof(attempt.proven_on or attempt.route, killer)
        if not runner.is_open(lane, proof) or not runner.passes_unchanged(lane, proof):
            return False
        ran = attempt.tests[: run.last_started + 1]
        is_same = ran == proof.tests or (not failed and self._map.are_independent(tests_of(ran)))
        if is_same and proof.route == attempt.route:
            return True
        return runner.ending(runner.run(lane, proof, candidate)) == runner.ending(run)

    def _record_detection(self, mutant: Mutant, attempt: Attempt, run: Run, ending: Ending) -> None:
        mutant.status = "timeout" if ending == "hung" else "killed"
        index, failed = self._runner.index_of_last(attempt, run), run.first("failed")
        if index is not None:
            mutant.killed_by = [self._baseline.cases[index].id]
            if ending == "failed":
                self._history.add(mutant, index)
        elif failed:
            mutant.killed_by = [failed["id"]]
        if ending == "hung":
            mutant.reason = "a loop did not end" if run.first("endless") else "the tests did not finish in time"
        elif not failed:
            mutant.reason = f"pytest ended with exit status {run.exit_code}"
        elif run.last_started < 0:
            mutant.reason = "the tests could not be collected"
