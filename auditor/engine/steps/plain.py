"""The definition of a verdict: a new interpreter runs the whole suite on the edited file."""

from __future__ import annotations

from auditor.engine.plan import Plan
from auditor.engine.runner import Attempt, Declined, Runner
from auditor.engine.verdict import Verdict
from auditor.execution import Lane


class Plain:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def judge(self, lane: Lane, plan: Plan) -> Verdict | Declined:
        return self._runner.decide(lane, plan, Attempt("plain", self._runner.plain_job))
