"""Where a mutant never computes another value, a run with it would be the run without it."""

from __future__ import annotations

from auditor.engine.plan import Plan
from auditor.engine.runner import Declined, Runner
from auditor.engine.verdict import Verdict
from auditor.execution import Lane


class NeverInfected:
    def __init__(self, runner: Runner) -> None:
        self._baseline = runner.baseline

    def judge(self, lane: Lane, plan: Plan) -> Verdict | Declined:
        if not plan.exposure:
            return Verdict("survived")
        return f"it may make a difference {plan.exposure.describe(self._baseline)}"
