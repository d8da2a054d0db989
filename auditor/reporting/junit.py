"""JUnit XML: a test case for the verdict, and for each rubric row, finding and mutant."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from auditor.core import DETECTED, grouped, one_line, printable
from auditor.reporting.gaps import gaps_of, shows_places
from auditor.reporting.wording import (
    STATUS_MEANINGS,
    caveats,
    finding_text,
    headline,
    override_notes,
    place_of,
    verdict_reason,
    worst_first,
)
from auditor.results import Result

_VERDICTS = {"pass": None, "fail": "failure", "error": "error"}


class _Case(NamedTuple):
    suite: str
    name: str
    outcome: str | None = None  # the element that says why it did not pass
    message: str = ""
    details: str = ""


def render(result: Result) -> bytes:
    cases = [*_audit_cases(result), *_mutant_cases(result)]
    totals = {name: count for name, count in _counts(cases).items() if name != "skipped"}
    root = Element("testsuites", totals, name="audit", time=f"{result.seconds:.3f}")
    for name, group in grouped(cases, lambda case: one_line(case.suite)).items():
        suite = SubElement(root, "testsuite", _counts(group), name=name)
        seen: Counter[str] = Counter()
        for case in group:
            # CI systems fold cases of one name together.
            seen[case.name] += 1
            title = case.name if seen[case.name] == 1 else f"{case.name} ({seen[case.name]})"
            element = SubElement(suite, "testcase", classname=name, name=one_line(title))
            if case.outcome:
                SubElement(element, case.outcome, message=one_line(case.message)).text = printable(case.details)
    indent(root)
    content: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return content + b"\n"


def _counts(cases: list[_Case]) -> dict[str, str]:
    outcomes = Counter(case.outcome for case in cases)
    counts = {"failures": outcomes["failure"], "errors": outcomes["error"], "skipped": outcomes["skipped"]}
    return {"tests": str(len(cases))} | {name: str(count) for name, count in counts.items()}


def _audit_cases(result: Result) -> Iterator[_Case]:
    yield _Case("audit", "verdict", _VERDICTS[result.verdict], verdict_reason(result), headline(result))
    if caveats(result) or (result.grade and result.grade.open_points):  # A case that passes shows no text.
        yield _Case("audit", "score", "skipped", headline(result))
    if notes := override_notes(result):
        yield _Case("audit", "override", "skipped", "overridden by the grader", "\n".join(notes))
    for row in result.grade.rows if result.grade else ():
        if row.open:
            yield _Case("rubric", row.title, "skipped", f"{row.max_points:g} points are open", row.evidence)
            continue
        message = f"{row.points:g} of {row.max_points:g} points" if row.max_points else "not met"
        yield _Case("rubric", row.title, None if row.passed else "failure", message, f"{row.evidence}\n{row.remedy}")
    for finding in worst_first(result.findings):
        name = f"{finding.code} {finding.test or place_of(finding)}".strip()
        outcome = "failure" if finding.severity == "error" else "skipped"
        yield _Case("findings", name, outcome, f"{finding.severity}: {finding.message}", finding_text(finding))


def _mutant_cases(result: Result) -> Iterator[_Case]:
    gaps = {gap.mutant.id: gap for gap in gaps_of(result)}
    tolerates_old = result.comparison is not None and result.comparison.fail_on_new
    for mutant in result.mutants if shows_places(result) else ():
        # No line in the name, so that a case keeps its history through edits.
        case = _Case(mutant.file, f"{mutant.function} {mutant.operator} {mutant.id}")
        if gap := gaps.get(mutant.id):
            outcome = "skipped" if tolerates_old and not gap.is_new else "failure"
            yield case._replace(
                outcome=outcome, message=gap.title, details=f"{mutant.file}:{mutant.line}\n{gap.text()}"
            )
        elif mutant.status in DETECTED:
            yield case
        else:
            message = f"{mutant.status}: {mutant.reason or STATUS_MEANINGS[mutant.status]}"
            yield case._replace(outcome="error" if mutant.status == "error" else "skipped", message=message)
