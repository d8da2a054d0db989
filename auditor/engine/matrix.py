"""Finding every test that detects a mutant, not just the first."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from auditor.engine.baseline import Baseline
from auditor.engine.lane import Lane
from auditor.engine.plan import Attempt
from auditor.engine.runner import Runner
from auditor.engine.vetting import Candidate
from auditor.errors import CannotAudit


class Matrix:
    def __init__(self, baseline: Baseline, runner: Runner) -> None:
        self._runner = runner
        self._kept = baseline.kept
        self._by_id = {baseline.cases[index].id: index for index in self._kept}
        self._by_group = {baseline.cases[index].place[0]: index for index in reversed(self._kept)}

    def killers(self, lane: Lane, candidate: Candidate, attempts: Iterable[Attempt]) -> list[int]:
        has_tried = False
        for attempt in attempts:
            if not attempt.is_conclusive or not self._runner.is_open(lane, attempt):
                continue
            has_tried = True
            in_order = replace(attempt, tests=attempt.tests and tuple(sorted(attempt.tests)))
            found = self._collect(lane, candidate, replace(in_order, keep_going=True))
            if found is not None and (not found or self._runner.passes_unchanged(lane, in_order)):
                return sorted(found)
        if has_tried:
            mutant = candidate.mutant
            raise CannotAudit(
                f"No run with mutant {mutant.id} ({mutant.file}:{mutant.line}) could be believed.",
                "Check that the tests pass every time on the unchanged code, and try again.",
            )
        return []

    def _collect(self, lane: Lane, candidate: Candidate, attempt: Attempt) -> set[int] | None:
        """After a test that hangs or ends the process, another run takes the rest. None where we cannot tell."""
        found: set[int] = set()
        while True:
            run = self._runner.run(lane, attempt, candidate)
            if any(run.first(kind) for kind in ("fault", "unsure", "left-state")):
                return None
            tests = self._kept if attempt.tests is None else attempt.tests
            if run.last_started < 0 and self._runner.ending(run) != "passed":
                return found | set(tests)  # Nothing could be collected, so no test passes.
            for event in run.all("failed"):
                if attempt.tests is None and attempt.route != "warm":
                    index = self._by_id.get(event["id"], self._by_group.get(event["id"].partition("[")[0]))
                else:
                    index = tests[min(event["position"], len(tests) - 1)]
                found.update(() if index is None else (index,))
            if run.first("ended") or run.exit_code == 0:
                return found
            position = min(run.last_started, len(tests) - 1)
            found.add(tests[position])
            if not (rest := tuple(tests[position + 1 :])):
                return found
            attempt = replace(attempt, tests=rest, is_conclusive=False)
