"""Giving each mutant the status that a fresh pytest on the edited file would."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeGuard

from auditor.engine.baseline import Baseline
from auditor.engine.bench import Bench
from auditor.engine.decorators import Decorators
from auditor.engine.infection import WORTH_A_RUN, harmless_at_import, may_lie_in_a_body
from auditor.engine.lane import Lane
from auditor.engine.matrix import Matrix
from auditor.engine.memory import Memory, Verdict
from auditor.engine.plan import PLAIN, Attempt, KillHistory, Planner, in_judging_order
from auditor.engine.reach import Reach, ReachMap, indexes_of, tests_of
from auditor.engine.run import Ending, Run
from auditor.engine.runner import Runner
from auditor.engine.series import NO_LEAD, Entry, Lead, Series
from auditor.engine.vetting import Candidate

_LONG_WAIT = 1.0


class Judge:
    def __init__(
        self,
        bench: Bench,
        baseline: Baseline,
        reach_map: ReachMap,
        step_floor: int | None = None,
        memory: Memory | None = None,
    ) -> None:
        self._baseline = baseline
        self._map = reach_map
        self._can_fork = bench.can_fork
        self._memory = memory
        self._history = KillHistory()
        self._planner = Planner(reach_map, self._history)
        self._runner = Runner(bench, baseline, reach_map, step_floor)
        self._matrix = Matrix(baseline, self._runner)
        self._decorators = Decorators(reach_map, self._runner)
        self._series = Series(baseline, reach_map)
        self._leads: dict[str, Lead] = {}
        self._judged: set[str] = set()

    def screen(self, lane: Lane, candidates: Sequence[Candidate]) -> None:
        """Spares a fresh import to those that would change nothing in it. Call it before any is judged."""
        known, planner = self._map, self._planner
        early = [
            each
            for each in candidates
            if may_lie_in_a_body(each) and not (each.default or planner.must_import(each))
            if known.readers(each, known.of(each.mutant.file, each.reach)).at_import
        ]
        if len(early) >= WORTH_A_RUN and self._can_fork and known.is_complete and not known.reached_outside:
            known.early.harmless = harmless_at_import(lane, self._baseline, early)

    def judge_in_series(self, lane: Lane, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Sets the status of those that the cache knows or a quick test kills, and returns the others."""
        choices = []
        for candidate in candidates:
            reach = self._map.of(candidate.mutant.file, candidate.reach)
            users = self._map.readers(candidate, reach).tests | self._map.unseen_users(candidate.mutant.file)
            entries = self._series.entries(self._planner.entry(candidate, reach), users)
            if candidate.may_redo or not entries or not self._can_fork:
                continue
            if recalled := self._memory and self._memory.recall(candidate, self._basis(lane, candidate, reach)):
                self._conclude(candidate, reach, recalled)
            else:
                choices.append(entries)
        for choice in itertools.zip_longest(*choices):
            entries = sorted(filter(self._is_still_wanted, choice), key=lambda entry: entry.after)
            if len(entries) > 1 and self.has_warm_route(lane):
                for entry, lead in zip(entries, self._series.run(lane, entries, self._runner.hooked), strict=True):
                    self._follow(lane, entry.candidate, lead)
        return [candidate for candidate in candidates if candidate.mutant.id not in self._judged]

    def in_order(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Those that may hang come first, so that none holds up the end with the other cores idle."""
        ordered = in_judging_order(candidates, self._map)
        return sorted(ordered, key=lambda each: not self._leads.get(each.mutant.id, NO_LEAD).stuck)

    def judge(self, lane: Lane, candidate: Candidate) -> None:
        """Sets the status of the candidate's mutant, which is `error` where no run could be believed."""
        reach = self._map.of(candidate.mutant.file, candidate.reach)
        self._conclude(candidate, reach, self._recall_or_try(lane, candidate, reach))

    def _is_still_wanted(self, entry: Entry | None) -> TypeGuard[Entry]:
        lead = self._leads.get(entry.candidate.mutant.id, NO_LEAD) if entry else NO_LEAD
        return bool(entry and entry.candidate.mutant.id not in self._judged and not (lead.failed or lead.is_refused))

    def _follow(self, lane: Lane, candidate: Candidate, lead: Lead) -> None:
        reach = self._map.of(candidate.mutant.file, candidate.reach)
        ran = self._map.with_prerequisites(lead.failed)
        if not ran or ran & ~self._planner.free_of_import(candidate, reach):
            self._leads[candidate.mutant.id] = self._leads.get(candidate.mutant.id, NO_LEAD).followed_by(lead)
            return
        killer = next(indexes_of(lead.failed))
        verdict = Verdict("killed", None, killer, self._baseline.cases[killer].id)
        if self._memory:
            basis = self._basis(lane, candidate, reach)(killer)
            self._memory.keep(candidate, verdict, basis, ran, lead.entered)
        self._conclude(candidate, reach, verdict)

    def _conclude(self, candidate: Candidate, reach: Reach, verdict: Verdict) -> None:
        mutant = candidate.mutant
        self._judged.add(mutant.id)
        mutant.status, mutant.reason, mutant.covered_by = verdict.status, verdict.reason, reach.tests.bit_count()
        mutant.killed_by = [verdict.killed_by] if verdict.killed_by else []
        if verdict.status == "killed":
            killer = self._map.case_like(verdict.killed_by or "") if verdict.killer is None else verdict.killer
            if killer is not None:
                self._history.add(mutant, killer)
        elif verdict.status == "survived" and (reach or not self._map.files):
            mutant.diagnosis = "unknown"
        elif verdict.status == "survived":
            mutant.status, mutant.diagnosis = "no-coverage", "not-reached"

    def _basis(self, lane: Lane, candidate: Candidate, reach: Reach) -> Callable[[int | None], object]:
        return functools.partial(self._basis_of, candidate, list(self._plan(lane, candidate, reach)[1]))

    def _basis_of(self, candidate: Candidate, attempts: list[Attempt], killer: int | None) -> object:
        final = next((attempt for attempt in attempts if attempt.is_conclusive), PLAIN)
        tests = final.tests if killer is None else self._planner.proof(final.route, killer).tests
        return final.route, tests and sorted(tests), list(indexes_of(self._map.resetters(candidate)))

    def _recall_or_try(self, lane: Lane, candidate: Candidate, reach: Reach) -> Verdict:
        candidate, planned = self._plan(lane, candidate, reach)
        attempts = list(planned)
        basis_of = functools.partial(self._basis_of, candidate, attempts)
        if not attempts:
            return Verdict("survived")
        if self._memory and (recalled := self._memory.recall(candidate, basis_of)):
            return recalled
        verdict, attempt, run = self._try(lane, candidate, reach, attempts)
        if verdict.status == "survived":
            self._history.add_survivor(candidate.mutant, attempt.route)
        if verdict.killer is not None and run.seconds > _LONG_WAIT + self._baseline.run.seconds:
            self._planner.note_slow(verdict.killer)
        if self._memory and verdict.status != "error":
            ran = (self._baseline.kept if attempt.tests is None else attempt.tests)[: run.last_started + 1]
            entered = next((event["entered"] for event in reversed(run.events) if "entered" in event), None)
            self._memory.keep(candidate, verdict, basis_of(verdict.killer), tests_of(ran), entered)
        return verdict

    def _try(
        self, lane: Lane, candidate: Candidate, reach: Reach, attempts: list[Attempt]
    ) -> tuple[Verdict, Attempt, Run]:
        """The verdict, and the run that decided it."""
        refused, run = self._leads.get(candidate.mutant.id, NO_LEAD).is_refused, Run()
        for attempt in attempts:
            if (refused and attempt.route == "warm") or not self._runner.is_open(lane, attempt):
                continue
            run = self._runner.run(lane, attempt, candidate)
            ending = self._ending(attempt, run)
            if ending == "passed" and attempt.is_conclusive:
                return self._by_chance(lane, candidate, reach, attempt) or (Verdict("survived"), attempt, run)
            if ending in ("failed", "hung") and (proof := self._proof(lane, candidate, attempt, run)):
                return self._detection(*proof, ending), *proof
            refused = refused or any(event.get("refused") for event in run.all("unsure"))
        fault = run.first("fault")
        return Verdict("error", fault["message"] if fault else "the unchanged code no longer passes"), PLAIN, run

    def _by_chance(
        self, lane: Lane, candidate: Candidate, reach: Reach, passed: Attempt
    ) -> tuple[Verdict, Attempt, Run] | None:
        for attempt in self._planner.other_draws(candidate, reach, passed):
            run = self._runner.run(lane, attempt, candidate)
            if self._ending(attempt, run) == "failed" and (proof := self._proof(lane, candidate, attempt, run)):
                return self._detection(*proof, "failed"), *proof
        return None

    def killers(self, lane: Lane, candidate: Candidate) -> list[int]:
        """Every test that fails or hangs on the mutant, by index. Raises CannotAudit where no run can tell."""
        reach = self._map.of(candidate.mutant.file, candidate.reach)
        return self._matrix.killers(lane, *self._plan(lane, candidate, reach))

    def killers_in_series(self, lane: Lane, candidates: Sequence[Candidate]) -> list[list[int]]:
        """The same for many, where the tests are known to give the same answer however often they run."""
        entries = [entry for candidate in candidates if (entry := self._whole_entry(candidate))]
        found = {}
        if len(entries) > 1 and self.has_warm_route(lane):
            leads = self._series.run(lane, entries, self._runner.hooked, every=True)
            for entry, lead in zip(entries, leads, strict=True):
                if lead.failed | lead.passed == entry.tests:
                    found[entry.candidate.mutant.id] = list(indexes_of(lead.failed))
        return [found[each.mutant.id] if each.mutant.id in found else self.killers(lane, each) for each in candidates]

    def _whole_entry(self, candidate: Candidate) -> Entry | None:
        """Where a series can run every test that could notice the mutant."""
        if candidate.may_redo or not self._can_fork:
            return None
        attempts = self._planner.attempts(candidate, self._map.of(candidate.mutant.file, candidate.reach))
        final = next((attempt for attempt in attempts if attempt.is_conclusive), PLAIN)
        tests = tests_of(final.tests or ())
        is_fit = final.route == "warm" and tests and not tests & ~self._series.fit_tests
        return Entry(candidate, tests) if is_fit else None

    @property
    def reach_map(self) -> ReachMap:
        return self._map

    def has_warm_route(self, lane: Lane) -> bool:
        """Whether the lane can fork a pytest that has collected the tests."""
        return self._runner.is_open(lane, Attempt("warm"))

    def _plan(self, lane: Lane, candidate: Candidate, reach: Reach) -> tuple[Candidate, Iterable[Attempt]]:
        if not self._map.everything:
            return candidate, ()
        if not self._can_fork:
            return candidate, (PLAIN,)
        if candidate.may_redo:
            redone = None if self._planner.must_import(candidate) else self._decorators.reach(lane, candidate, reach)
            candidate, reach = replace(candidate, may_redo=redone is not None), reach if redone is None else redone
        return candidate, self._planner.attempts(candidate, reach, self._leads.get(candidate.mutant.id, NO_LEAD))

    def _ending(self, attempt: Attempt, run: Run) -> Ending:
        ending = self._runner.ending(run)
        if ending == "crashed":
            # A signal may have come from elsewhere, or be the fork's doing.
            return "failed" if attempt.route == "plain" else "unsure"
        if attempt.tests is None:
            return ending
        is_doubtful = run.first("left-state") or not run.first("ended")
        return "unsure" if ending == "passed" and is_doubtful else ending

    def _proof(self, lane: Lane, candidate: Candidate, attempt: Attempt, run: Run) -> tuple[Attempt, Run] | None:
        """A run that shows the detection to be real: a part of the suite may fail where the suite would not."""
        runner, failed = self._runner, run.first("failed")
        killer = runner.index_of_last(attempt, run)
        if attempt.tests is None:
            control = attempt
        elif killer is None:
            if not failed:
                return None
            control = Attempt(attempt.route, lean=True)  # A module that cannot be imported fails any choice of tests.
        elif failed and failed.get("in_teardown") and self._map.shares_a_fixture(killer):
            return None  # Its teardown may check what the other users of the fixture would have done.
        elif attempt.route == "cold":
            control = attempt  # These keep the suite's order and their prerequisites.
        else:
            return self._proof_by_killer_alone(lane, candidate, attempt, run, killer)
        return (attempt, run) if runner.passes_unchanged(lane, control) else None

    def _proof_by_killer_alone(
        self, lane: Lane, candidate: Candidate, attempt: Attempt, run: Run, killer: int
    ) -> tuple[Attempt, Run] | None:
        runner = self._runner
        proof = replace(self._planner.proof(attempt.proven_on or attempt.route, killer), seed=attempt.seed)
        if not runner.is_open(lane, proof) or not runner.passes_unchanged(lane, proof):
            return None
        ran = (attempt.tests or ())[: run.last_started + 1]
        # A hang is too dear to repeat without cause.
        is_in_order = attempt.is_conclusive or self._map.are_independent(tests_of(ran))
        is_same = ran == proof.tests or (is_in_order and not run.first("failed"))
        if is_same and proof.route == attempt.route:
            return attempt, run
        again = runner.run(lane, proof, candidate)
        return (proof, again) if runner.ending(again) == runner.ending(run) else None

    def _detection(self, attempt: Attempt, run: Run, ending: Ending) -> Verdict:
        index, failed = self._runner.index_of_last(attempt, run), run.first("failed")
        killed_by = self._baseline.cases[index].id if index is not None else failed["id"] if failed else None
        reason = None
        if ending == "hung":
            reason = "a loop did not end" if run.first("endless") else "the tests did not finish in time"
        elif not failed:
            reason = f"pytest ended with exit status {run.exit_code}"
        elif run.last_started < 0:
            reason = "the tests could not be collected"
        return Verdict("timeout" if ending == "hung" else "killed", reason, index, killed_by)
