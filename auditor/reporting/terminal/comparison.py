"""What changed since a baseline."""

from __future__ import annotations

from auditor.reporting.gaps import gaps_of, shows_places
from auditor.reporting.terminal.page import Page
from auditor.reporting.terminal.survivors import MAX_SURVIVORS, write_diff
from auditor.reporting.wording import comparison_note, place_name, place_of
from auditor.results import Result

MAX_FINDINGS = 10
MAX_CAUGHT = 10


def write_comparison(page: Page, result: Result) -> None:
    if not result.comparison:
        return
    page.heading("Since the baseline")
    page.paragraph(comparison_note(result))
    for label, findings in (("New", result.comparison.new_findings), ("Resolved", result.comparison.resolved_findings)):
        shown = page.first(findings, MAX_FINDINGS)
        for finding in shown:
            page.line(f"  {label}: ", (finding.code, "strong"), " ", finding.test or place_of(finding))
        page.more(len(findings) - len(shown))
    caught = set(result.comparison.now_caught if shows_places(result) else ())
    named = page.first([mutant for mutant in result.mutants if mutant.id in caught], MAX_CAUGHT)
    for mutant in named:
        page.line(("  Now caught: ", "good"), (mutant.id, "name"), f"  {mutant.file}:{mutant.line}  {mutant.operator}")
    page.more(len(caught) - len(named), "now caught")
    new = [gap for gap in gaps_of(result) if gap.is_new]
    listed = page.first(new, MAX_SURVIVORS)
    for gap in listed:
        mutant = gap.mutant
        page.line(
            "  ", (mutant.id, "name"), f"  {mutant.file}:{gap.diff.line}  ", (place_name(mutant.function), "faint")
        )
        write_diff(page, gap.diff)
    page.more(len(new) - len(listed))
