"""The results.json of a Gradescope autograder. Students read it, so a staff view's evidence is marked hidden."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from auditor.core import one_line, printable
from auditor.reporting.advice import Step, next_steps
from auditor.reporting.gaps import gaps_of
from auditor.reporting.wording import (
    finding_text,
    headline,
    override_notes,
    place_of,
    sentence,
    verdict_label,
    verdict_reason,
    worst_first,
)
from auditor.results import Grade, Result

MAX_FINDINGS = 30
MAX_OUTPUT = 10_000

Entry = dict[str, Any]


def render(result: Result) -> bytes:
    mark = (result.score or 0) if result.points is None else result.points
    report = {
        "score": 0 if _has_no_mark(result) else mark,
        "output": printable("\n".join([_summary(result), *override_notes(result)])),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"verdict": result.verdict, "tool_version": result.tool_version},
        "tests": [] if result.verdict == "error" else list(_entries(result)),
    }
    return json.dumps(_without_hidden_tests(report), indent=2).encode() + b"\n"


def _without_hidden_tests(report: Entry) -> Entry:
    """One hidden test would hide the total from the student. `extra_data` is stored, and not shown."""
    hidden = [test for test in report["tests"] if test["visibility"] == "hidden"]
    extra = report["extra_data"] | ({"for_staff": hidden} if hidden else {})
    return report | {"tests": [test for test in report["tests"] if test not in hidden], "extra_data": extra}


def _has_no_mark(result: Result) -> bool:
    return result.verdict == "error" and (result.override is None or result.override.points is None)


def _summary(result: Result) -> str:
    reason = verdict_reason(result)
    if _has_no_mark(result):
        remedy = result.error.remedy if result.error else ""
        lines = [sentence(headline(result)) if result.holds_audit else "", reason, remedy]
        return "\n".join(["NOT GRADED. The 0 shown is not a mark: tell the course staff.", *filter(None, lines)])
    return f"{verdict_label(result)}. {headline(result)}. {sentence(reason) if reason else ''}".strip()


def _entries(result: Result) -> Iterator[Entry]:
    is_for_staff = result.grade is not None and result.grade.view == "staff"
    if result.grade:
        yield from _rubric(result.grade)
    elif result.score is not None and result.points is None:
        scores = {"score": result.score, "max_score": 100}
        yield _entry("Mutation score", headline(result), passed=result.verdict == "pass") | scores
    for finding in worst_first(result.findings)[:MAX_FINDINGS]:
        name = f"{finding.severity.capitalize()}: {finding.code} {place_of(finding)}".strip()
        passed = False if finding.severity == "error" else None
        yield _entry(name, finding_text(finding), passed=passed, hidden=is_for_staff)
    if steps := next_steps(result, gaps_of(result)):
        yield _entry("What to do next", "\n\n".join(map(_step_text, steps)), hidden=is_for_staff)
    if result.notices:
        yield _entry("Notes", "\n".join(result.notices), hidden=is_for_staff)


def _rubric(grade: Grade) -> Iterator[Entry]:
    details = {row.id: f"{row.evidence}\n{'' if row.passed else row.remedy}".strip() for row in grade.rows}
    for row in grade.rows:
        name, output = row.title + " (mandatory)" * row.mandatory, details[row.id] if grade.view == "candidate" else ""
        if row.open:  # Gradescope would show a score below the maximum as failed.
            yield _entry(f"{name}: {row.max_points:g} points are open", output)
        else:
            yield _entry(name, output, passed=row.passed) | {"score": row.points, "max_score": row.max_points}
    if grade.view == "staff":
        yield _entry("Evidence", "\n\n".join(f"{row.title}\n{details[row.id]}" for row in grade.rows), hidden=True)


def _step_text(step: Step) -> str:
    return "\n".join(filter(None, (step.title, step.place, step.lesson, step.call and f"Try: {step.call}")))


def _entry(name: str, output: str, *, passed: bool | None = None, hidden: bool = False) -> Entry:
    status = {} if passed is None else {"status": "passed" if passed else "failed"}
    visibility = "hidden" if hidden else "visible"
    return {"name": one_line(name), "output": printable(output)[:MAX_OUTPUT], "visibility": visibility} | status
