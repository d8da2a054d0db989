"""The little that the gradebook and the cohort page need of each submission. Whole results stay on disk."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

from auditor.classroom.batch.entry import Person
from auditor.classroom.packets.model import Packet
from auditor.core import Finding, Severity, plural, with_status
from auditor.results import Result

FULL_SCORE = 100.0  # the most points without a packet


@dataclass(frozen=True, slots=True)
class Mark:
    id: str
    title: str
    points: float
    max_points: float
    passed: bool
    is_open: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    verdict: str
    main_finding: str = ""
    main_code: str = ""
    points: float | None = None
    marks: tuple[Mark, ...] = ()
    caught: frozenset[str] = frozenset()  # named bugs
    findings: tuple[tuple[str, Severity, str], ...] = ()  # code, severity and remedy; each code once, at its worst
    score: float | None = None  # without a packet: the mutation score, or 0 where the suite cannot be believed
    open_points: float = 0  # they await a person, so the mark is not final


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
    pieces: bytes = b""  # by which identical hand-ins are found


def outcome_of(result: Result) -> Outcome:
    if result.verdict == "error":
        cause = f"{result.error.cause} {result.error.remedy}".strip() if result.error else ""
        return Outcome(
            "error", cause, points=result.points, open_points=result.grade.open_points if result.grade else 0
        )
    # Among equals the order stays, and it has causes before their effects.
    serious = sorted((each for each in result.findings if each.severity != "note"), key=lambda f: f.severity != "error")
    worst: dict[str, Finding] = {finding.code: finding for finding in reversed(serious)}
    findings = tuple(_shared((each.code, each.severity, each.remedy)) for each in worst.values())
    main, code = (serious[0].message, serious[0].code) if serious else ("", "")
    grade = result.grade
    if grade is None:
        # The green tests of a red suite can kill every mutant, and those of a hollow one do so by crashing.
        score = (result.score or 0.0) if result.verdict == "pass" else 0.0
        if not main and (lost := with_status(result.mutants, "error")):
            main = f"{plural(len(lost), 'mutant')} could not be judged, and the score is that of the others."
        return Outcome(
            result.verdict,
            main,
            code,
            points=score if result.points is None else result.points,
            findings=findings,
            score=score,
        )
    if result.verdict == "fail" and not (serious and serious[0].severity == "error"):
        unmet = next((row for row in grade.rows if row.mandatory and row.is_failed), None)
        short = f"{grade.points:g} points, and {grade.pass_mark:g} pass."
        main, code = f"Not met: {unmet.title}. {unmet.evidence}" if unmet else short, ""
    return Outcome(
        verdict=result.verdict,
        main_finding=main,
        main_code=code,
        points=result.points,
        marks=tuple(
            _shared(Mark(row.id, row.title, row.points, row.max_points, row.passed, row.open)) for row in grade.rows
        ),
        caught=_shared(frozenset(bug.id for bug in grade.bugs if bug.caught)),
        findings=findings,
        open_points=grade.open_points,
    )


@functools.lru_cache(1024)
def _shared(value: Any) -> Any:
    """The first of all equal values. A class has few different ones, and a copy for each row adds up."""
    return value


def max_points_of(packet: Packet | None) -> float:
    return packet.max_points if packet else FULL_SCORE
