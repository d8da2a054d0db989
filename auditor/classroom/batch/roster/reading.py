"""From a gradebook's export to its students, and the one column that gets the marks."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from auditor.classroom.batch.roster.sheet import Sheet, possible_sheets
from auditor.classroom.batch.roster.systems import SYSTEMS, Assignment, Head, System, is_points_possible, squashed
from auditor.classroom.batch.rows import max_points_of
from auditor.classroom.packets.model import Packet
from auditor.core import InputError

_EXPORT = (
    "Give a gradebook as Canvas, Moodle, Blackboard or Brightspace exports it, or Moodle's grading worksheet: "
    "as CSV, with English headings, and with the assignment in it."
)
_NUMBERS = ("sisuserid", "integrationid", "idnumber", "studentid", "orgdefinedid")
_TEST_STUDENT = re.compile(r"test student|student, test|zzdemo zzstudent|.*_previewuser", re.IGNORECASE)
# Before three digits, a comma or a point may as well mark thousands.
_DECIMAL = re.compile(r"[\d.,\s']*([.,])(?!\d{3}$)\d+")
_CLOSED = {"ex": "excused", "exempt": "excused", "n/a": "not assigned to them, or hidden"}


@dataclass(frozen=True, slots=True)
class Student:
    line: int
    name: str
    own_id: str  # the one that the system's downloads carry
    numbers: tuple[str, ...]  # the institution's
    username: str
    email: str
    group: str
    mark: str  # the one that is there already
    closed: str  # why it must stay

    @property
    def is_real(self) -> bool:
        return not any(map(_TEST_STUDENT.fullmatch, (self.name, self.username)))


@dataclass(frozen=True)
class Roster:
    sheet: Sheet
    system: System
    assignment: Assignment
    students: list[Student]
    max_points: float  # ours
    out_of: float | None  # the column's
    decimal: str

    def mark(self, points: float) -> str:
        scaled = points * self.out_of / self.max_points if self.out_of and self.max_points else points
        # Moodle passes over a mark that rounding has lifted above the maximum.
        return f"{min(round(scaled, 2), self.out_of or math.inf):.10g}".replace(".", self.decimal)


def read_roster(path: Path, packet: Packet | None, column: str | None = None, out_of: float | None = None) -> Roster:
    try:
        sheet, head, system, assignments = _recognise(path.read_bytes())
        assignment = _choose(assignments, head, packet, column)
        students = list(_students(sheet, head, system, assignment))
        if not students:
            raise InputError("It lists no students.", "Export the gradebook of the whole class.")
        decimal = _decimal_mark(sheet, assignments)
        stated = _number(assignment.maximum, decimal)
        if stated and out_of and stated != out_of:
            raise InputError(f"It has {assignment.title} out of {stated:g}, not {out_of:g}.", "Leave --out-of out.")
    except OSError as error:
        raise InputError(f"Cannot read the roster {path}: {error.strerror}.", _EXPORT) from None
    except InputError as error:
        raise InputError(f"Cannot use the roster {path}. {error.cause}", error.remedy) from None
    return Roster(sheet, system, assignment, students, max_points_of(packet), stated or out_of, decimal)


def _recognise(data: bytes) -> tuple[Sheet, Head, System, list[Assignment]]:
    cause = "It has no row of headings that a course system writes."
    for sheet in possible_sheets(data):
        headings, *below = ([cell.strip() for cell in line.cells(sheet.separator)] for line in sheet.lines[:4])
        head = Head(headings, [(row + [""] * len(headings))[: len(headings)] for row in below])
        for system in SYSTEMS:
            if all(head.place(*need.split("|")) is not None for need in system.needs):
                if assignments := list(system.assignments(head)):
                    return sheet, head, system, assignments
                cause = "It has no column that a course system writes for an assignment."
    raise InputError(cause, _EXPORT)


def _choose(assignments: Sequence[Assignment], head: Head, packet: Packet | None, column: str | None) -> Assignment:
    # One assignment may be there twice: as points, and as a percentage or a letter.
    in_points = {each.title for each in assignments if not each.takes}
    offered = [each for each in assignments if not each.takes or each.title not in in_points]
    if column is not None:
        found = [each for each in offered if head.headings[each.place] == column.strip()]
        found = found or _named(offered, head, [column])
        cause = f"{len(found) or 'None'} of its assignments {'are' if found else 'is'} called {column}."
    else:
        found = (
            offered if len(offered) == 1 else _named(offered, head, [packet.name, packet.task.title] if packet else [])
        )
        cause = f"It has {len(offered)} assignments"
        cause += f", and {len(found) or 'none'} {'are' if found else 'is'} named like {packet.name}." if packet else "."
    if len(found) != 1:
        choices = "".join(f"\n  {head.headings[each.place]}" for each in found or offered)
        raise InputError(cause, f"Choose one with --column, by its name or its whole heading:{choices}")
    if found[0].takes:
        raise InputError(
            f"Its column for {found[0].title} holds {found[0].takes}, and no points.",
            "Have the gradebook show that assignment in points, and export it again.",
        )
    return found[0]


def _named(assignments: Sequence[Assignment], head: Head, names: Sequence[str]) -> list[Assignment]:
    """Those with such a title, or else with such words in their heading: `hw1` is in `HW 1: Lists`, not in `HW 10`."""
    wanted = set(filter(None, map(squashed, names)))

    def runs_of_words(text: str) -> Iterator[str]:
        words = re.findall(r"[^\W_]+(?:\.\d+)*", text)
        return (squashed("".join(words[a:b])) for a, b in itertools.combinations(range(len(words) + 1), 2))

    def up_to_title(each: Assignment) -> str:
        return "".join(head.headings[each.place].partition(each.title or " ")[:2])

    exact = [each for each in assignments if squashed(each.title) in wanted]
    return exact or [each for each in assignments if not wanted.isdisjoint(runs_of_words(up_to_title(each)))]


def _students(sheet: Sheet, head: Head, system: System, assignment: Assignment) -> Iterator[Student]:
    places = {squashed(heading): place for place, heading in reversed(list(enumerate(head.headings)))}
    for line in sheet.lines[1:]:
        cells = [cell.strip() for cell in line.cells(sheet.separator)]
        # Brightspace puts a `#` before each key.
        row = {name: cells[place].removeprefix("#") for name, place in places.items() if place < len(cells)}
        name = _first(row, "student", "fullname") or f"{_first(row, 'firstname')} {_first(row, 'lastname', 'surname')}"
        own_id = re.sub(r"^\D+", "", row.get(system.own_id, "")) if system.own_id else ""
        numbers = tuple(row[each] for each in _NUMBERS if row.get(each))
        username, email = _first(row, "username", "sisloginid"), _first(row, "email", "emailaddress")
        if is_points_possible(cells) or not (own_id or numbers or username or email or name.strip()):
            continue
        if len(cells) <= assignment.place or any(cells[len(head.headings) :]):
            raise InputError(
                f"Row {line.number} has {len(cells)} cells, under {len(head.headings)} headings.", "Export it again."
            )
        mark = cells[assignment.place]
        is_locked = row.get("gradecanbechanged", "").casefold() == "no"
        closed = "locked" if is_locked else _CLOSED.get(mark.casefold(), "")
        yield Student(line.number, name.strip(), own_id, numbers, username, email, _first(row, "group"), mark, closed)


def _first(row: dict[str, str], *headings: str) -> str:
    return next((row[heading] for heading in headings if row.get(heading)), "")


def _decimal_mark(sheet: Sheet, assignments: Sequence[Assignment]) -> str:
    """As the roster's own numbers have it."""
    rows = (line.cells(sheet.separator) for line in sheet.lines[1:])
    marks = (row[each.place].strip() for row in rows for each in assignments if each.place < len(row))
    matches = map(_DECIMAL.fullmatch, itertools.chain((each.maximum for each in assignments), marks))
    return next((match[1] for match in matches if match), ".")


def _number(text: str, usual_decimal: str) -> float | None:
    decimal = match[1] if (match := _DECIMAL.fullmatch(text)) else usual_decimal
    whole, _, fraction = text.partition(decimal)
    if not re.fullmatch(r"(\d*|\d{1,3}([.,\s']\d{3})+)", whole) or not re.fullmatch(r"\d*", fraction):
        raise InputError(f"The assignment's maximum, {text}, is no number.", "Export it again.")
    return float(re.sub(r"\D", "", f"0{whole}") + f".{fraction}") or None
