"""What is wrong with the suite: what, where, how we know and what to do."""

from __future__ import annotations

from collections.abc import Sequence

from auditor.core import Finding, plural
from auditor.reporting.terminal.page import Page, Tone

MAX_PER_CODE = 5
MAX_EVIDENCE_LINES = 8
MAX_EVIDENCE_WIDTH = 400

_TONES: dict[str, Tone] = {"error": "bad", "warning": "warning", "note": "name"}


def write_findings(page: Page, findings: Sequence[Finding]) -> None:
    if not findings:
        return
    page.heading("Findings")
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in sorted(findings, key=lambda finding: list(_TONES).index(finding.severity)):
        groups.setdefault((finding.severity, finding.code), []).append(finding)
    for (_, code), group in groups.items():
        shown = page.first(group, MAX_PER_CODE)
        for finding in shown:
            _write_finding(page, finding)
        page.more(len(group) - len(shown), f"of {code}")


def _write_finding(page: Page, finding: Finding) -> None:
    page.gap()
    page.line((finding.severity, _TONES[finding.severity]), " ", (finding.code, "strong"))
    page.paragraph(finding.message, lead="  ")
    rows = {
        "Where": finding.file and (f"{finding.file}:{finding.line}" if finding.line else finding.file),
        "Test": finding.test,
        "Evidence": finding.evidence and _shortened(page, finding.evidence),
        "Remedy": finding.remedy,
    }
    for label, value in rows.items():
        if value:
            page.paragraph(value, lead=(f"  {label:<10}", "faint"))


def _shortened(page: Page, evidence: str) -> str:
    """Keeps the end, where a traceback names its cause."""
    lines = evidence.strip("\r\n").replace("\r\n", "\n").split("\n")
    if page.complete:
        return "\n".join(lines)
    kept = [line[:MAX_EVIDENCE_WIDTH] + "..." * (len(line) > MAX_EVIDENCE_WIDTH) for line in lines]
    if len(kept) > MAX_EVIDENCE_LINES:
        kept = [kept[0], f"... {plural(len(kept) - MAX_EVIDENCE_LINES + 1, 'line')}", *kept[2 - MAX_EVIDENCE_LINES :]]
    page.is_cut |= kept != lines
    return "\n".join(kept)
