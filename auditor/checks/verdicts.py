"""How much each flaw weighs: little while a sound test is left, and everything once none is."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from auditor.checks.folding import fold
from auditor.checks.inquiry import Inquiry
from auditor.checks.model import INSENSITIVE, Flaw
from auditor.core import Finding

# Honest suites have such tests too: of a fixture, of the packaging, or for another platform.
_NOTES = {"skipped-tests", "subject-not-called", "subject-not-imported"}


def flaw_findings(inquiry: Inquiry, unsound: Mapping[int, Flaw], *, has_sound: bool) -> Iterator[Finding]:
    flaws = {index: flaw for index, flaw in unsound.items() if not has_sound or _is_news(inquiry, index, flaw)}
    flaws = {index: flaw for index, flaw in flaws.items() if flaw.code != INSENSITIVE}
    for finding in fold(inquiry.cases, flaws, "error"):
        is_fatal = finding.code == "failing-tests" or not has_sound
        yield finding if is_fatal else replace(finding, severity="note" if finding.code in _NOTES else "warning")


def repeat_findings(inquiry: Inquiry, repeats: list[list[int]]) -> Iterator[Finding]:
    flaws = {
        index: Flaw("duplicate-test", "is the same case as an earlier test", f"It repeats {inquiry.cases[first].id}.")
        for first, *others in repeats
        for index in others
    }
    return fold(inquiry.cases, flaws, "warning")


def nothing_sound(inquiry: Inquiry, unsound: Mapping[int, Flaw]) -> Finding:
    """For where no other error says why."""
    index, flaw = min(unsound.items())
    return Finding(
        code="too-few-tests",
        severity="error",
        message="No test is sound: none fails when the code under test is wrong.",
        file=inquiry.cases[index].file,
        line=inquiry.cases[index].line,
        evidence=f"{inquiry.cases[index].id} {flaw.reason}.",
        remedy="Compare what the code returns with exact values that you worked out yourself.",
    )


def _is_news(inquiry: Inquiry, index: int, flaw: Flaw) -> bool:
    """A strict xfail says what it means, and a test of a helper beside a named subject is no fault."""
    if flaw.code == "skipped-tests":
        return not (inquiry.cases[index].outcome == "xfailed" and inquiry.seen[index].is_strict)
    return flaw.code != "subject-not-called" or not inquiry.seen[index].runs_code
