"""grades.csv, for a spreadsheet."""

from __future__ import annotations

import csv
import io
import itertools
import re
from collections.abc import Iterable, Sequence

from auditor.classroom.batch.output import REPORTS
from auditor.classroom.batch.rows import Mark, Row, max_points_of
from auditor.classroom.packets.model import Packet
from auditor.core import one_line

_LEADING = ("submission", "name", "id", "email", "late", "verdict", "points", "max_points")
_TRAILING = ("finding_code", "main_finding", "notes", "source", "alias", "reports", "identical_to")
# Where the list separator is a semicolon, a spreadsheet also starts a cell after each of those.
_FORMULA_START = re.compile(r"(^|;)(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")
_LONGEST_CELL = 2000


def render(rows: Sequence[Row], packet: Packet | None, identical: Sequence[Sequence[str]] = ()) -> bytes:
    headings = {row.id: _heading(row.title, row.points) for row in (packet.rubric if packet else ())}
    headings |= {mark.id: _heading(mark.title, mark.max_points) for row in rows for mark in row.outcome.marks}
    groups = {label: group for group in identical for label in group}
    first = [*_LEADING, *headings.values(), "bugs_caught" if packet else "score", *_TRAILING]
    lines = (_cells(row, list(headings), packet, groups.get(row.label, ())) for row in rows)
    return as_csv(itertools.chain([first], lines))


def as_csv(table: Iterable[Sequence[str]]) -> bytes:
    content = io.BytesIO()
    # Without the mark, Excel reads it in the system's old code page.
    with io.TextIOWrapper(content, "utf-8-sig", newline="", write_through=True) as text:
        csv.writer(text).writerows([_as_text(cell) for cell in line] for line in table)
        return content.getvalue()


def _cells(row: Row, mark_ids: Sequence[str], packet: Packet | None, identical: Sequence[str]) -> list[str]:
    outcome = row.outcome
    marks = {mark.id: _mark(mark) for mark in outcome.marks}
    people = [[getattr(person, field) for person in row.people] for field in ("name", "id", "email")]
    return [
        row.label,
        *("; ".join(values) if any(values) else "" for values in people),
        "yes" if row.is_late else "",
        outcome.verdict,
        # Empty, and never zero, where there is no grade.
        "" if outcome.points is None else f"{outcome.points:.10g}",
        f"{max_points_of(packet):.10g}",
        *(marks.get(name, "") for name in mark_ids),
        "" if outcome.verdict == "error" else f"{len(outcome.caught) if packet else outcome.score:g}",
        outcome.main_code,
        " ".join(outcome.main_finding.splitlines()),
        " ".join(row.notes),
        row.source,
        row.alias,
        f"{REPORTS}/{row.folder}",
        "; ".join(label for label in identical if label != row.label),
    ]


def _heading(title: str, max_points: float) -> str:
    return f"{title} ({max_points:g})" if max_points else title


def _mark(mark: Mark) -> str:
    if mark.is_open:
        return "open"
    return f"{mark.points:.10g}" if mark.max_points else "yes" if mark.passed else "no"


def _as_text(cell: str) -> str:
    return _FORMULA_START.sub(r"\1'", one_line(cell)[:_LONGEST_CELL])
