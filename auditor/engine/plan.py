"""The attempts by which a mutant is judged, cheapest first, as data."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from auditor.engine.lane import Route
from auditor.engine.reach import Reach, ReachMap, Tests, indexes_of, tests_of
from auditor.engine.series import NO_LEAD, Entry, Lead
from auditor.engine.vetting import Candidate
from auditor.result import Mutant

# A fork costs about this much, so a guess at the killer must promise to save more.
_WORTH_A_GUESS = 0.004
_ODDS = 3  # against a guess that has no kill just before it to go by
_SLOW_TEST = 0.01
_GUESSES = 6
_GUESSED_GROUPS = 3
# A mutant that the tests catch in every second run is missed by all of these once in 64.
_OTHER_DRAWS = 6
_MOST_SECONDS_OF_A_DRAW = 0.05


@dataclass(frozen=True)
class Attempt:
    """A run that may detect the mutant."""

    route: Route
    tests: tuple[int, ...] | None = None  # in this order; None is the whole suite, to the end of the session
    lean: bool = False
    is_conclusive: bool = True  # if it passes, so would a fresh pytest
    keep_going: bool = False
    proven_on: Route | None = None  # it only suggests a killer, which must then fail on this route
    seed: int | None = None  # for the `random` module
    watches_calls_into: str | None = None  # a source file


PLAIN = Attempt("plain")


class KillHistory:
    """Neighbouring mutants tend to die by the same tests."""

    def __init__(self) -> None:
        self._killers: dict[tuple[object, ...], dict[int, None]] = defaultdict(dict)
        self._survivors: dict[tuple[str, str], Counter[Route]] = defaultdict(Counter)

    def add_survivor(self, mutant: Mutant, route: Route) -> None:
        self._survivors[mutant.file, mutant.function][route] += 1

    def survivors_in_a_row(self, mutant: Mutant, route: Route) -> int:
        """Since the last kill in its function. Survivors come in runs too."""
        return self._survivors[mutant.file, mutant.function][route]

    def add(self, mutant: Mutant, index: int) -> None:
        self._survivors[mutant.file, mutant.function].clear()
        for scope in _scopes(mutant):
            killers = self._killers[scope]
            killers.pop(index, None)
            killers[index] = None

    def killers_on_the_line(self, mutant: Mutant, among: Tests) -> list[int]:
        return [index for index in list(self._killers[mutant.file, mutant.line]) if among >> index & 1][-_GUESSES:]

    def likely_killers(self, mutant: Mutant, among: Tests) -> list[int]:
        recent = (index for scope in _scopes(mutant) for index in reversed(list(self._killers[scope])))
        return list(dict.fromkeys(index for index in recent if among >> index & 1))[:_GUESSES]


class Planner:
    def __init__(self, reach_map: ReachMap, history: KillHistory) -> None:
        self._map = reach_map
        self._history = history
        self._slow = reach_map.slower_than(_SLOW_TEST)
        self._waiting = 0

    def attempts(self, candidate: Candidate, reach: Reach, lead: Lead = NO_LEAD) -> Iterator[Attempt]:
        """Nothing at all where no test can notice the mutant. Each conclusive attempt stands in for the next."""
        known, mutant = self._map, candidate.mutant
        if not known.is_complete:
            yield from (Attempt("fresh"), PLAIN)
            return
        unseen = known.unseen_users(mutant.file)
        readers = known.readers(candidate, reach)
        if self.runs_at_import(candidate, reach):
            if not (candidate.binds and known.early.may_be_set_again(candidate.binds)):
                yield from self._at_import(candidate, readers, lead)
        elif known.resetters(candidate):
            yield from self._in_the_suites_order(readers, readers.tests | unseen)
        elif reach or readers or unseen or candidate.may_redo:
            yield from self._in_imported_code(mutant, readers, readers.tests | unseen, lead)
            yield from self._cold_guess(candidate)  # for one that cannot be swapped in
        else:
            return
        yield from (Attempt("cold", lean=True), Attempt("cold"), PLAIN)

    def other_draws(self, candidate: Candidate, reach: Reach, passed: Attempt) -> Iterator[Attempt]:
        """More tries for a mutant that has passed tests which draw random numbers, and may have been lucky."""
        known, tests = self._map, 0
        if passed.route != "warm" or not known.drawing:
            return
        runners = known.readers(candidate, reach).tests
        chosen = runners if passed.tests is None else tests_of(passed.tests)
        for index in sorted(indexes_of(chosen & known.drawing), key=lambda index: not runners >> index & 1):
            if known.seconds(more := known.with_prerequisites(tests | 1 << index)) < _MOST_SECONDS_OF_A_DRAW:
                tests = more
        for seed in range(_OTHER_DRAWS if tests else 0):
            yield Attempt("warm", tuple(indexes_of(tests)), lean=True, is_conclusive=False, seed=seed)

    def entry(self, candidate: Candidate, reach: Reach) -> Entry:
        """The tests that a series might try on the mutant."""
        tests = self._map.readers(candidate, reach).tests & ~self._slow
        if resetters := self._map.resetters(candidate):
            tests &= 2 * (resetters & -resetters) - 1  # up to the first of them
        guesses = self._history.killers_on_the_line(candidate.mutant, tests)
        return Entry(candidate, tests, guesses, tests & ~self.free_of_import(candidate, reach))

    def free_of_import(self, candidate: Candidate, reach: Reach) -> Tests:
        """The tests that meet the same mutant on the warm route as after a fresh import."""
        if not self.runs_at_import(candidate, reach):
            return self._map.everything
        return 0 if self.must_import(candidate) else self._map.untouched_by_import(candidate)

    def runs_at_import(self, candidate: Candidate, reach: Reach) -> bool:
        return self.must_import(candidate) or self._map.readers(candidate, reach).at_import

    def note_slow(self, test: int) -> None:
        """For a test that is quick on the unchanged code, but has waited out a timeout of its own on a mutant."""
        self._slow |= 1 << test
        self._waiting |= 1 << test

    def must_import(self, candidate: Candidate) -> bool:
        known = self._map
        return candidate.needs_import or known.import_is_opaque or candidate.mutant.file in known.read_at_import

    def proof(self, route: Route, killer: int) -> Attempt:
        """The shortest run in which a test meets what it would meet in the suite."""
        tests = tuple(indexes_of(self._map.with_prerequisites(1 << killer)))
        return Attempt(route, tests, lean=True, is_conclusive=False)

    def _at_import(self, candidate: Candidate, reach: Reach, lead: Lead) -> Iterator[Attempt]:
        """Collection is dear, so look for one killer in a cheaper way first."""
        known, mutant = self._map, candidate.mutant
        for killer in indexes_of(lead.failed):
            yield self.proof("cold", killer)
        # A test with threads may wait out a timeout of its own, and would then do so again in the proof.
        if quick := reach.tests & ~(self._slow | known.concurrent | lead.failed | lead.passed | lead.stuck):
            ranked = _ranked(self._history.likely_killers(mutant, quick), quick, self._slow)
            yield Attempt("warm", ranked, lean=True, is_conclusive=False, proven_on="cold")
        yield from self._cold_guess(candidate)

    def _cold_guess(self, candidate: Candidate) -> Iterator[Attempt]:
        known, mutant = self._map, candidate.mutant
        if not self._history.survivors_in_a_row(mutant, "cold"):
            users = known.users_of_name(candidate) & ~self._slow
            likely = self._history.killers_on_the_line(mutant, known.everything)[::-1]
            likely += self._history.likely_killers(mutant, users or known.everything)
            groups = dict.fromkeys(map(known.group_of, (*likely, *itertools.islice(indexes_of(users), _GUESSES))))
            if tests := known.with_prerequisites(sum(list(groups)[:_GUESSED_GROUPS])):
                yield Attempt("cold", tuple(indexes_of(tests)), lean=True, is_conclusive=False)

    def _in_imported_code(self, mutant: Mutant, reach: Reach, users: Tests, lead: Lead) -> Iterator[Attempt]:
        known = self._map
        is_whole = known.needs_whole_suite or reach.after_tests
        final = known.everything if is_whole else known.with_consequences(users)
        guesses = self._history.likely_killers(mutant, users & ~(self._waiting | lead.passed | lead.stuck))
        order = () if is_whole else self._ranked_between_entangled(guesses, final, lead)
        if is_whole or not (known.are_independent(final) or self._comes_early(guesses, order)):
            quick = reach.tests & ~(self._slow | lead.passed | lead.stuck)
            misses = self._history.survivors_in_a_row(mutant, "warm")
            is_worth_a_search = not misses and known.seconds(final) > _ODDS * known.seconds(quick)
            search = quick if is_worth_a_search or lead.stuck else 0
            wasted = 0 if lead.stuck else _ODDS * misses * (_WORTH_A_GUESS + known.seconds(tests_of(guesses)))
            if (guesses or search) and known.seconds(final) > _WORTH_A_GUESS + wasted:
                tests = tuple(dict.fromkeys((*self._guessing(guesses), *indexes_of(search))))
                yield Attempt("warm", tests, lean=True, is_conclusive=False)
        if not is_whole:
            yield Attempt("warm", order, lean=True)
        yield from (Attempt("warm", lean=True), Attempt("warm"))

    def _in_the_suites_order(self, reach: Reach, users: Tests) -> Iterator[Attempt]:
        if not (self._map.needs_whole_suite or reach.after_tests):
            yield Attempt("warm", tuple(indexes_of(self._map.with_consequences(users))), lean=True)
        yield from (Attempt("warm", lean=True), Attempt("warm"))

    def _comes_early(self, guesses: list[int], order: tuple[int, ...]) -> bool:
        """Whether a run of its own for the best guess would save nothing."""
        return bool(guesses) and order[: order.index(guesses[0]) + 1] == self._guessing(guesses[:1])

    def _ranked_between_entangled(self, guesses: list[int], tests: Tests, lead: Lead) -> tuple[int, ...]:
        def ranked(some: Tests) -> tuple[int, ...]:
            return *_ranked(guesses, some & ~lead.passed, self._slow | lead.stuck), *indexes_of(some & lead.passed)

        order: list[int] = []
        for index in indexes_of(tests & self._map.entangled):
            before = tests & (1 << index) - 1
            order += [*ranked(before), index]
            tests &= ~(before | 1 << index)
        return (*order, *ranked(tests))

    def _guessing(self, guesses: list[int]) -> tuple[int, ...]:
        """Begins with the proof for the best guess, so that a right guess needs no second run."""
        first = self._map.with_prerequisites(tests_of(guesses[:1]))
        return tuple(dict.fromkeys((*indexes_of(first), *guesses)))


def in_judging_order(candidates: Sequence[Candidate], reach_map: ReachMap) -> list[Candidate]:
    """First the functions that mostly threaded tests run: their mutants may deadlock, and the rest fill the wait."""
    shares: dict[tuple[str, str], float] = defaultdict(float)
    for candidate in candidates if reach_map.concurrent else ():
        place = candidate.mutant.file, candidate.mutant.function
        if tests := reach_map.of(place[0], candidate.reach).tests:
            shares[place] = max(shares[place], (tests & reach_map.concurrent).bit_count() / tests.bit_count())
    return sorted(candidates, key=lambda candidate: -shares[candidate.mutant.file, candidate.mutant.function])


def _ranked(guesses: list[int], tests: Tests, slow: Tests) -> tuple[int, ...]:
    guesses = [index for index in guesses if tests >> index & 1]
    quick_guesses = [index for index in guesses if not slow >> index & 1]
    return tuple(dict.fromkeys((*quick_guesses, *indexes_of(tests & ~slow), *guesses, *indexes_of(tests & slow))))


def _scopes(mutant: Mutant) -> list[tuple[object, ...]]:
    return [(mutant.file, mutant.line), (mutant.file, mutant.function), (mutant.file,)]
