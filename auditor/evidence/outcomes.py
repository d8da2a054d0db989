"""Findings from how pytest collected and ran the unchanged suite."""

from __future__ import annotations

from collections.abc import Iterator

from auditor.engine.baseline import Baseline, Case
from auditor.engine.environment import missing_dependency
from auditor.project.model import Project
from auditor.result import CaseRecord, Finding, Severity, TestCounts


def count_tests(baseline: Baseline) -> TestCounts:
    outcomes = [case.outcome for case in baseline.cases]
    return TestCounts(
        collected=len(outcomes),
        passed=outcomes.count("passed") + outcomes.count("xpassed"),
        failed=outcomes.count("failed"),
        skipped=outcomes.count("skipped") + outcomes.count("xfailed"),
    )


def case_records(baseline: Baseline) -> list[CaseRecord]:
    return [
        CaseRecord(id=c.id, file=c.file, line=c.line, outcome=c.outcome, message=c.message, seconds=round(c.seconds, 4))
        for c in baseline.cases
    ]


def outcome_findings(project: Project, baseline: Baseline) -> Iterator[Finding]:
    yield from _collection(baseline)
    for index, case in enumerate(baseline.cases):
        if case.outcome == "failed":
            name = missing_dependency(project, case.missing_module)
            remedy = f"Install the package that provides {name}." if name else "Mend the test or the code."
            message = f"{case.id} fails on the unchanged code, so it earns no kills."
            yield about(case, "failing-tests", "error", message, case.message, remedy)
        elif index in baseline.unsteady:
            message = f"{case.id} failed in one run of the unchanged code and passed in the next; it earns no kills."
            yield about(case, "flaky-test", "warning", message, None, "Make it independent of time and chance.")
        elif index in baseline.discredited:
            message = f"{case.id} fails once the tests that earn no credit are left out, so it earns no kills either."
            yield about(case, "order-dependent", "warning", message, None, "Let the test set up what it needs.")
    if baseline.kept and baseline.exit_code:
        yield Finding(
            code="failing-tests",
            severity="error",
            message=f"No test fails, yet pytest ends with exit status {baseline.exit_code}.",
            evidence=_last_words(baseline),
            remedy="Run `python -m pytest` and mend what fails at the end of the session.",
        )


def about(case: Case, code: str, severity: Severity, message: str, evidence: str | None, remedy: str) -> Finding:
    return Finding(
        code=code,
        severity=severity,
        message=message,
        file=case.file,
        line=case.line,
        test=case.id,
        evidence=evidence or None,
        remedy=remedy,
    )


def _collection(baseline: Baseline) -> Iterator[Finding]:
    for event in baseline.uncollectable:
        yield Finding(
            code="collection-error",
            severity="error",
            message=f"pytest cannot load {event['id'] or event['file'] or 'the suite'}, so its tests do not run.",
            file=event["file"] or event["id"].partition("::")[0] or None,
            line=event["line"],
            evidence=event["message"],
            remedy="Run `python -m pytest --collect-only` and mend the error.",
        )
    if baseline.cases or baseline.uncollectable:
        return
    if baseline.run.first("collected") or baseline.run.exit_code == 5:
        yield Finding(
            code="no-tests",
            severity="error",
            message="pytest finds no test to run.",
            remedy="Put functions named test_* in files named test_*.py, where the project's `testpaths` look.",
        )
    else:
        how = "does not finish" if baseline.run.exit_code is None else f"ends with exit status {baseline.exit_code}"
        yield Finding(
            code="collection-error",
            severity="error",
            message=f"pytest {how} before any test is collected.",
            evidence=_last_words(baseline),
            remedy="Look for code that exits, waits or loops when a test file or the source is imported.",
        )


def _last_words(baseline: Baseline) -> str | None:
    return "\n".join(baseline.run.output.strip().splitlines()[-5:]) or None
