"""Giving many mutants to one fork, in which quick tests that leave nothing behind look for their killers."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from auditor.engine.baseline import Baseline
from auditor.engine.clock import Limit
from auditor.engine.lane import Lane
from auditor.engine.reach import ReachMap, Tests, indexes_of, tests_of
from auditor.engine.run import Event
from auditor.engine.vetting import Candidate
from auditor.worker.protocol import Job, SeriesOrder, Trial

# A test that takes this much longer than on the unchanged code is broken off, and another is tried.
_GRACE_SECONDS = 0.02
_SLOWDOWN_ALLOWED = 10
_LONGEST_SILENCE = 3.0
_LONGEST_SERIES = 150
_WORTH_A_LANE = 20  # mutants, since a lane must first collect the tests
_MOST_STRETCHES = 3


class Lead(NamedTuple):
    """What a series found out about a mutant. Only `failed` is proven, and only for the warm route."""

    failed: Tests = 0
    passed: Tests = 0
    stuck: Tests = 0
    entered: list[tuple[str, str]] | None = None
    is_refused: bool = False  # it cannot be put into what is already imported

    def followed_by(self, later: Lead) -> Lead:
        return later._replace(passed=self.passed | later.passed, stuck=self.stuck | later.stuck)


NO_LEAD = Lead()


class Entry(NamedTuple):
    candidate: Candidate
    tests: Tests
    guesses: Sequence[int] = ()
    last: Tests = 0  # a kill by one of these would need a fresh import as well
    after: int = -1  # the last prerequisite of these tests


def in_series(candidates: Sequence[Candidate], lanes: int) -> list[Sequence[Candidate]]:
    """Neighbours stay together, since they die by the same tests."""
    lanes = max(1, min(lanes, len(candidates) // _WORTH_A_LANE))
    count = lanes * -(-len(candidates) // (lanes * _LONGEST_SERIES))
    ends = [len(candidates) * number // (count or 1) for number in range(count + 1)]
    return [candidates[start:end] for start, end in itertools.pairwise(ends) if start < end]


class Series:
    def __init__(self, baseline: Baseline, reach_map: ReachMap) -> None:
        self._cases = baseline.cases
        self._map = reach_map
        stretches = {} if reach_map.needs_whole_suite or reach_map.reached_outside else reach_map.stretches()
        self.fit_tests = stretches.get(-1, 0)
        self._stretches = {
            after: (tests, reach_map.with_prerequisites(tests) & ~tests) for after, tests in stretches.items()
        }

    def entries(self, wanted: Entry, users: Tests) -> list[Entry]:
        """The likeliest first. Prerequisites run without the mutant, so none may be among its `users`."""
        found = [
            wanted._replace(tests=some, last=wanted.last & some, after=after)
            for after, (tests, prerequisites) in self._stretches.items()
            if (some := wanted.tests & tests) and not prerequisites & users
        ]
        return sorted(found, key=lambda entry: (entry.tests == entry.last, -entry.tests.bit_count()))[:_MOST_STRETCHES]

    def run(self, lane: Lane, entries: Sequence[Entry], hooked: frozenset[str], *, every: bool = False) -> list[Lead]:
        """A lead for each entry; they come in the order of `after`. With `every`, a mutant meets all of its tests."""
        leads: list[Lead] = []
        spoiler = None
        while len(leads) < len(entries):
            job = self._job(entries[len(leads) :], hooked, every=every)
            all_tests = sum(seconds for _, seconds in job["series"]["tests"]) if every else 0
            slowest = max((self._cases[index].seconds for index in job["series"]["prerequisites"]), default=0)
            run = lane.run("warm", job, Limit(stall=_LONGEST_SILENCE + all_tests + _SLOWDOWN_ALLOWED * slowest))
            leads += map(_lead, run.all("tried"))
            spoiler = None if run.first("tried") else spoiler
            if len(run.all("preparing")) > len(run.all("prepared")):
                leads += [NO_LEAD] * (len(entries) - len(leads))
            elif len(leads) < len(entries):
                # This one spoiled the fork. Where its neighbour did too, so would the rest of their function.
                previous, spoiler = spoiler, _place(entries[len(leads)])
                leads.append(NO_LEAD)
                while previous == spoiler and len(leads) < len(entries) and _place(entries[len(leads)]) == spoiler:
                    leads.append(NO_LEAD)
        return leads

    def _job(self, entries: Sequence[Entry], hooked: frozenset[str], *, every: bool) -> Job:
        cases, wanted, prerequisites = self._cases, 0, 0
        trials: list[Trial] = []
        for candidate, tests, guesses, last, after in entries:
            trials.append(
                {
                    "edit": candidate.edit,
                    "homes": self._map.homes(candidate),
                    "table": self._map.early.table(candidate),
                    "tests": f"{tests:x}",
                    "last": f"{last:x}",
                    "after": after,
                    "guesses": list(guesses),
                }
            )
            wanted |= tests
            prerequisites |= self._stretches[after][1]
        ranked = sorted(indexes_of(wanted), key=lambda index: (cases[index].place[1], cases[index].seconds))
        patience = [(index, _GRACE_SECONDS + _SLOWDOWN_ALLOWED * cases[index].seconds) for index in ranked]
        needed = list(indexes_of(prerequisites))
        order: SeriesOrder = {"trials": trials, "tests": patience, "prerequisites": needed, "every": every}
        return {"keep_going": True, "lean": True, "hooked": sorted(hooked), "series": order}


def _place(entry: Entry) -> tuple[str, str]:
    return entry.candidate.mutant.file, entry.candidate.mutant.function


def _lead(found: Event) -> Lead:
    failed, passed, stuck = (tests_of(found[outcome]) for outcome in ("failed", "passed", "stuck"))
    return Lead(failed, passed, stuck, found.get("entered"), found.get("refused", False))
