"""The little that the gradebook and the cohort page need of each submission. Whole results stay on disk."""

from __future__ import annotations

from dataclasses import dataclass

from auditor.classroom.batch.entry import Person
from auditor.core import Finding, Severity
from auditor.results import Result


@dataclass(frozen=True, slots=True)
class Mark:
    id: str
    title: str
    points: float
    max_points: float
    passed: bool


@dataclass(frozen=True, slots=True)
class Outcome:
    verdict: str
    main_finding: str = ""
    main_code: str = ""
    points: float | None = None
    marks: tuple[Mark, ...] = ()
    caught: frozenset[str] = frozenset()  # named bugs
    findings: tuple[tuple[str, Severity, str], ...] = ()  # code, severity and remedy; each code once, at its worst


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    alias: str
    folder: str
    source: str
    people: tuple[Person, ...]
    is_late: bool
    notes: tuple[str, ...]
    outcome: Outcome


def outcome_of(result: Result) -> Outcome:
    grade = result.grade
    if grade is None:
        return Outcome("error", f"{result.error.cause} {result.error.remedy}".strip() if result.error else "")
    # Among equals the order stays, and it has causes before their effects.
    serious = sorted((each for each in result.findings if each.severity != "note"), key=lambda f: f.severity != "error")
    worst: dict[str, Finding] = {finding.code: finding for finding in reversed(serious)}
    main, code = (serious[0].message, serious[0].code) if serious else ("", "")
    if result.verdict == "fail" and not (serious and serious[0].severity == "error"):
        unmet = next((row for row in grade.rows if row.mandatory and not row.passed), None)
        short = f"{grade.points:g} points, and {grade.pass_mark:g} pass."
        main, code = f"Not met: {unmet.title}. {unmet.evidence}" if unmet else short, ""
    return Outcome(
        verdict=result.verdict,
        main_finding=main,
        main_code=code,
        points=grade.points,
        marks=tuple(Mark(row.id, row.title, row.points, row.max_points, row.passed) for row in grade.rows),
        caught=frozenset(bug.id for bug in grade.bugs if bug.caught),
        findings=tuple((finding.code, finding.severity, finding.remedy) for finding in worst.values()),
    )
