"""Who can notice a mutated decorator, where running it again does all that a fresh import would."""

from __future__ import annotations

from collections import defaultdict

from auditor.engine.lane import Lane
from auditor.engine.plan import Attempt
from auditor.engine.reach import Reach, ReachMap, Tests, indexes_of
from auditor.engine.runner import Runner
from auditor.engine.vetting import Candidate

_TRIAL = Attempt("warm", (), lean=True, is_conclusive=False)
_WORTH_TELLING_APART = 0.02  # seconds of tests


class Decorators:
    def __init__(self, reach_map: ReachMap, runner: Runner) -> None:
        self._map = reach_map
        self._runner = runner
        self._callers: dict[tuple[str, Tests], dict[str, Tests] | None] = {}

    def reach(self, lane: Lane, candidate: Candidate, statement: Reach) -> Reach | None:
        """None where only a fresh import can tell."""
        known = self._map
        if not (statement.at_import and known.is_complete and known.can_redo and self._runner.is_open(lane, _TRIAL)):
            return None
        redone = self._runner.run(lane, _TRIAL, candidate).first("redone")
        if redone is None or (holding := known.of_places(redone["holding"])).at_import:
            return None
        elsewhere = known.of_places(redone["elsewhere"])
        tests = holding.tests | elsewhere.tests
        # A test that imports the module anew makes functions that no name of the first import leads to.
        is_traceable = not statement.tests & known.entangled
        if is_traceable and known.seconds(tests) > _WORTH_TELLING_APART:
            key = candidate.mutant.file, tests
            if key not in self._callers:
                self._callers[key] = self._find_callers(lane, *key)
            if (callers := self._callers[key]) is not None:
                tests &= callers[redone["name"]] | known.outsiders | known.concurrent | statement.tests
        return Reach(tests, False, holding.after_tests or elsewhere.after_tests)

    def _find_callers(self, lane: Lane, file: str, tests: Tests) -> dict[str, Tests] | None:
        """By a name of the module, the tests that call what it stands for."""
        order = tuple(indexes_of(self._map.with_consequences(tests)))
        run = self._runner.run(lane, Attempt("warm", order, lean=True, watches_calls_into=file))
        if self._runner.ending(run) != "passed" or not run.first("ended"):
            return None
        callers: dict[str, Tests] = defaultdict(int)
        for event in run.all("called"):
            for name in event["names"]:
                callers[name] |= 1 << order[event["position"]]
        return callers
