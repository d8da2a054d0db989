"""The score by family and by file, beside coverage."""

from __future__ import annotations

from collections.abc import Sequence

from auditor.core import (
    UNDETECTED,
    Coverage,
    Mutant,
    count_statuses,
    exact_score,
    grouped,
    judged,
    one_line,
    percent,
    with_status,
)
from auditor.reporting.gaps import shows_places
from auditor.reporting.terminal.page import Page, Span, Tone, cells
from auditor.reporting.wording import FAIR_SCORE, GOOD_SCORE
from auditor.results import Result

MAX_FILES = 15
METER_CELLS = 14

_COUNT_TITLES = {"killed": "Killed", "timeout": "Timeout", "survived": "Survived", "no-coverage": "Unreached"}

Row = tuple[str, Sequence[Mutant], str]  # a name, its mutants, and the last columns


def write_scores(page: Page, result: Result) -> None:
    mutants = judged(result.mutants)
    if not mutants:
        return
    page.heading("Score")
    families = sorted(grouped(mutants, lambda mutant: mutant.family).items())
    family_rows: list[Row] = [(name, group, _meter(page, group)) for name, group in families]

    coverage = {file.path: file.coverage for file in result.files}
    by_file = grouped(mutants, lambda mutant: mutant.file)
    worst_first = sorted(by_file, key=lambda path: (-len(with_status(by_file[path], *UNDETECTED)), path))
    shown = page.first(worst_first, MAX_FILES)
    file_rows: list[Row] = [(path, by_file[path], _coverage(coverage.get(path, Coverage()))) for path in shown]

    last_titles = f"{'Lines':>7}{'Branch':>7}"
    room = page.screen.width - len(_counts_header()) - len(last_titles)
    width = min(max(cells(one_line(name)) for name, _, _ in (*family_rows, *file_rows, ("All files", (), ""))), room)
    _write_table(page, "Family", "", family_rows, width)
    if not shows_places(result):
        return
    _write_table(page, "File", last_titles, file_rows, width)
    page.more(len(by_file) - len(shown), "files, with no more missed bugs than these", indent=0)
    if len(by_file) > 1:
        _write_row(page, ("All files", mutants, _coverage(result.coverage)), width, "strong")


def score_tone(score: float | None) -> Tone:
    if score is None:
        return "plain"
    return "good" if score >= GOOD_SCORE else "warning" if score >= FAIR_SCORE else "bad"


def _write_table(page: Page, title: str, last_titles: str, rows: Sequence[Row], width: int) -> None:
    page.gap()
    page.line((title.ljust(width) + _counts_header() + last_titles, "faint"))
    for row in rows:
        _write_row(page, row, width, "plain")


def _write_row(page: Page, row: Row, width: int, tone: Tone) -> None:
    name, mutants, last = one_line(row[0]), row[1], row[2]
    if cells(name) > width:
        page.line((name, tone))
        name = ""
    counts, score = count_statuses(mutants), exact_score(mutants)
    numbers: list[Span] = [
        (f"{counts[status]:>{len(title) + 1},}", tone if counts[status] else "faint")
        for status, title in _COUNT_TITLES.items()
    ]
    page.line((name, tone), " " * (width - cells(name)), (f"{percent(score):>8}", score_tone(score)), *numbers, last)


def _counts_header() -> str:
    return f"{'Score':>8} " + " ".join(_COUNT_TITLES.values())


def _coverage(coverage: Coverage) -> str:
    return f"{percent(coverage.line):>7}{percent(coverage.branch):>7}"


def _meter(page: Page, mutants: Sequence[Mutant]) -> str:
    full, empty = "\u2588\u2591" if page.screen.unicode else "#."
    length = METER_CELLS - 2
    return "  " + (full * int((exact_score(mutants) or 0) * length / 100)).ljust(length, empty)
