"""Where nothing runs or reads a mutant's lines, a run with it would be the run without it."""

from __future__ import annotations

from auditor.engine.plan import Plan
from auditor.engine.runner import Declined, Runner
from auditor.engine.verdict import Verdict
from auditor.execution import Lane


class Unreached:
    def __init__(self, runner: Runner) -> None:
        pass

    def judge(self, lane: Lane, plan: Plan) -> Verdict | Declined:
        if not plan.reach:
            return Verdict("survived")
        return "its lines are run" if plan.runners else "its lines may be used out of sight"
