"""The result that a candidate may see. Reports render only this, so none of them can leak what it leaves out."""

from __future__ import annotations

from msgspec.structs import replace

from auditor.results import Result, withhold


def candidate_view(result: Result) -> Result:
    """Without the inputs of the hidden checks, the code of the reference, or the prompts for the reviewer."""
    if result.grade is None:
        return result
    grade = replace(
        result.grade,
        view="candidate",
        behaviours=[replace(behaviour, counterexample=None) for behaviour in result.grade.behaviours],
        bugs=[replace(bug, diff=None) for bug in result.grade.bugs],
        prompts=[],
    )
    findings = [replace(each, evidence=None) if each.code == "wrong-solution" else each for each in result.findings]
    return withhold(replace(result, grade=grade, findings=findings, comparison=None), grade.candidate_hints)
