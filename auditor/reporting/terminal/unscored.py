"""The mutants that count neither for the tests nor against them, and why."""

from __future__ import annotations

from auditor.core import grouped, plural, with_status
from auditor.reporting.terminal.page import Page
from auditor.results import Result

MAX_REASONS = 8
MAX_REASON_WIDTH = 300
MAX_IDS = 5

_EXPLANATIONS = {
    "ignored": "ignored",
    "equivalent": "shown to change nothing",
    "error": "could not be judged",
}


def write_unscored(page: Page, result: Result, *statuses: str) -> None:
    by_status = grouped(with_status(result.mutants, *statuses or _EXPLANATIONS), lambda mutant: mutant.status)
    if not by_status:
        return
    page.heading("Left out of the score")
    for status in sorted(by_status, key=list(_EXPLANATIONS).index):
        mutants = by_status[status]
        is_fault = status == "error"
        title = f"{plural(len(mutants), 'mutant')} {_EXPLANATIONS[status]}:"
        page.paragraph(title, tone="warning" if is_fault else "plain")
        by_reason = grouped(mutants, lambda mutant: mutant.reason or "no reason was recorded")
        shown = page.first(sorted(by_reason.items(), key=lambda item: -len(item[1])), MAX_REASONS)
        for reason, group in shown:
            width = MAX_REASON_WIDTH * (3 if is_fault else 1)  # It may end in a long path, and the remedy.
            text = reason if page.complete or len(reason) <= width else reason[:width] + "..."
            page.paragraph(text, lead=f"{len(group):>6,}  ")
            if is_fault:
                ids = [mutant.id for mutant in page.first(group, MAX_IDS)]
                page.paragraph(" ".join(ids), lead=" " * 8, tone="name")
                page.more(len(group) - len(ids), indent=8)
        page.more(len(mutants) - sum(len(group) for _, group in shown), "for other reasons")
