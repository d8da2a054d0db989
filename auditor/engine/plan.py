"""The attempts by which a mutant is judged, cheapest first, as data."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from auditor.engine.lane import Route
from auditor.engine.reach import Reach, ReachMap, Tests, tests_of
from auditor.engine.vetting import Candidate
from auditor.result import Mutant

# A fork costs about this much, so a guess at the killer must promise to save more.
_WORTH_A_GUESS = 0.004
_SLOW_TEST = 0.01
_GUESSES = 4


@dataclass(frozen=True)
class Attempt:
    """A run that may detect the mutant. Tests always run in the suite's order."""

    route: Route
    tests: Tests | None = None  # None is the whole suite, to the end of the session
    lean: bool = False
    is_conclusive: bool = True  # if it passes, so would a fresh pytest


PLAIN = Attempt("plain")


class KillHistory:
    """Neighbouring mutants tend to die by the same tests."""

    def __init__(self) -> None:
        self._killers: dict[tuple[object, ...], dict[int, None]] = defaultdict(dict)

    def add(self, mutant: Mutant, index: int) -> None:
        for scope in _scopes(mutant):
            killers = self._killers[scope]
            killers.pop(index, None)
            killers[index] = None

    def likely_killers(self, mutant: Mutant, among: Tests) -> Tests:
        found: dict[int, None] = {}
        for scope in _scopes(mutant):
            for index in reversed(list(self._killers[scope])):
                if among >> index & 1:
                    found[index] = None
                    if len(found) == _GUESSES:
                        return tests_of(found)
        return tests_of(found)


class Planner:
    def __init__(self, reach_map: ReachMap, history: KillHistory) -> None:
        self._map = reach_map
        self._history = history
        self._slow = reach_map.slower_than(_SLOW_TEST)

    def attempts(self, candidate: Candidate, reach: Reach) -> Iterator[Attempt]:
        """Nothing at all where no test can notice the mutant. Each conclusive attempt stands in for the next."""
        known, path = self._map, candidate.mutant.file
        if not known.is_complete:
            yield from (Attempt("fresh"), PLAIN)
            return
        users = reach.tests | known.unseen_users(path)
        if reach.at_import or candidate.needs_import or known.import_is_opaque or path in known.read_at_import:
            if guess := self._history.likely_killers(candidate.mutant, known.everything):
                yield Attempt("cold", known.with_prerequisites(guess), lean=True, is_conclusive=False)
        elif reach or users:
            yield from self._in_imported_code(candidate.mutant, reach, users)
        else:
            return
        yield from (Attempt("cold", lean=True), Attempt("cold"), PLAIN)

    def _in_imported_code(self, mutant: Mutant, reach: Reach, users: Tests) -> Iterator[Attempt]:
        known = self._map
        is_whole = known.needs_whole_suite or reach.after_tests
        final = known.everything if is_whole else known.with_consequences(users)
        cost, tried = known.seconds(final), 0
        for guess in (self._history.likely_killers(mutant, users), reach.tests & ~self._slow, reach.tests):
            tests = known.with_prerequisites(guess)
            if guess & ~tried and cost > 2 * known.seconds(tests) + _WORTH_A_GUESS:
                tried |= tests
                yield Attempt("warm", tests, lean=True, is_conclusive=False)
        if not is_whole:
            yield Attempt("warm", final, lean=True)
        yield from (Attempt("warm", lean=True), Attempt("warm"))


def _scopes(mutant: Mutant) -> list[tuple[object, ...]]:
    return [(mutant.file, mutant.line), (mutant.file, mutant.function), (mutant.file,)]
