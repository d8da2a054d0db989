"""The result that a candidate may see. Reports render only this, so none of them can leak what it leaves out."""

from __future__ import annotations

import builtins

from msgspec.structs import replace

from auditor.core import ImportGraph
from auditor.results import Result, withhold


def candidate_view(result: Result) -> Result:
    """Without the inputs of the hidden checks, the code of the reference, or the prompts for the reviewer."""
    if result.grade is None:
        return result
    grade = replace(
        result.grade,
        view="candidate",
        bugs=[replace(bug, diff=None) for bug in result.grade.bugs],
        prompts=[],
        observed=None,
    )
    findings = result.findings
    if not grade.shows_failing_input:
        grade.behaviours = [replace(behaviour, counterexample=None) for behaviour in grade.behaviours]
        findings = [replace(f, evidence=None) if f.code == "wrong-solution" and not f.test else f for f in findings]
    result = replace(result, grade=grade, findings=findings, comparison=None)
    return _without_source(withhold(result, 1)) if grade.hides_source else withhold(result, grade.candidate_hints)


def _without_source(result: Result) -> Result:
    """The audited code is the reference, and whatever the tests said in a run may quote it."""
    return replace(
        result,
        mutants=[],
        next_tests=[],
        operators={},
        import_graph=ImportGraph(),
        cases=[replace(case, message="", seconds=0) for case in result.cases],
        findings=[replace(finding, evidence=_kind_of_error(finding.evidence)) for finding in result.findings],
    )


def _kind_of_error(evidence: str | None) -> str | None:
    names = (line.partition(":")[0] for line in (evidence or "").splitlines())
    return next((f"It raises {name}." for name in names if name.endswith("Error") and hasattr(builtins, name)), None)
