"""Putting the marks into the roster. Whatever is in doubt stays as it was, and is listed."""

from __future__ import annotations

import zipfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from auditor.classroom.batch.entry import Entry
from auditor.classroom.batch.gradebook import as_csv
from auditor.classroom.batch.output import CANDIDATE_PAGE, FEEDBACK, IMPORT, LEFT_OUT, REPORTS, Output
from auditor.classroom.batch.roster.feedback import feedback_name
from auditor.classroom.batch.roster.matching import Directory
from auditor.classroom.batch.roster.reading import Roster, Student
from auditor.classroom.batch.rows import Row
from auditor.core import plural

HandIn = tuple[Entry, Row]

UNMATCHED = "Unmatched, with nobody in the roster"
AMBIGUOUS = "Ambiguous, so left as it was"
UNGRADED = "Not graded, so left as it was"
CLOSED = "Takes no mark, so left as it was"
ABSENT = "Absent, with no hand-in that matches"


@dataclass(frozen=True, slots=True)
class LeftOut:
    problem: str
    who: str
    detail: str = ""


@dataclass(frozen=True)
class Imported:
    summary: str
    left_out: list[LeftOut]
    files: dict[str, str]  # their names, by what they are for


def write_import(roster: Roster, hand_ins: Sequence[HandIn], output: Output, *, anonymous: bool) -> Imported:
    owned, left_out = _assign(roster, hand_ins, anonymous=anonymous)
    marks = {student.line: roster.mark(row.outcome.points or 0) for student, (_, row) in owned.items()}
    files = {"To import": IMPORT}
    with output.writing(IMPORT) as draft:
        draft.write(roster.sheet.filled(roster.assignment.place, marks))
    pages = {
        name: page
        for student, (entry, row) in owned.items()
        if (name := feedback_name(entry, student, roster.system))
        and (page := output.folder / REPORTS / row.folder / CANDIDATE_PAGE).is_file()
    }
    if pages:
        files["Feedback"] = FEEDBACK
        with output.writing(FEEDBACK) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, page in pages.items():
                archive.write(page, name.encode(errors="replace").decode())
    if left_out:
        files["Left out"] = LEFT_OUT
        with output.writing(LEFT_OUT) as draft:
            table = [("problem", "who", "detail"), *((each.problem, each.who, each.detail) for each in left_out)]
            draft.write(as_csv(table))
    earlier = sum(student.mark[:1].isdigit() for student in owned)
    return Imported(_summary(roster, len(marks), earlier), left_out, files)


def _assign(
    roster: Roster, hand_ins: Sequence[HandIn], *, anonymous: bool
) -> tuple[dict[Student, HandIn], list[LeftOut]]:
    """Under `anonymous`, no line of the list has a name, or ties an alias to a row of the roster."""

    def called(student: Student) -> str:
        name = "" if anonymous else student.name or student.username or student.email or "".join(student.numbers[:1])
        return f"{name} (row {student.line})" if name else f"Row {student.line}"

    directory, left_out = Directory(roster), []
    claims: defaultdict[Student, list[HandIn]] = defaultdict(list)
    in_doubt: set[Student] = set()
    for entry, row in hand_ins:
        owners = directory.owners(entry)
        for person, students in owners:
            member = f"{'A member' if anonymous else person.name} of " if len(owners) > 1 else ""
            if not students:
                left_out.append(LeftOut(UNMATCHED, member + row.label))
            elif len(students) > 1:
                in_doubt.update(students)
                others = plural(len(students), "student") if anonymous else " and ".join(map(called, students))
                left_out.append(LeftOut(AMBIGUOUS, member + row.label, f"It fits {others}."))
            elif (entry, row) not in claims[students[0]]:
                claims[students[0]].append((entry, row))
    owned = {}
    for student, (first, *more) in claims.items():
        labels = " and ".join(row.label for _, row in (first, *more))
        who = labels if anonymous else called(student)
        if more:
            left_out.append(LeftOut(AMBIGUOUS, who, f"One student has {len(more) + 1} hand-ins: {labels}."))
        elif first[1].outcome.points is None:
            left_out.append(LeftOut(UNGRADED, who))
        elif open_points := first[1].outcome.open_points:
            left_out.append(LeftOut(UNGRADED, who, f"{open_points:g} points await a reviewer."))
        elif student.closed:
            left_out.append(LeftOut(CLOSED, who, f"It is {student.closed}."))
        else:
            owned[student] = first
    absent = (each for each in roster.students if each.is_real and each not in claims and each not in in_doubt)
    return owned, left_out + [LeftOut(ABSENT, called(student)) for student in absent]


def _summary(roster: Roster, marks: int, earlier: int) -> str:
    students = plural(sum(student.is_real for student in roster.students), "student")
    text = f'{roster.system.name}, "{roster.assignment.title}": marks for {marks:,} of {students}, out of '
    if roster.out_of:
        text += f"{roster.out_of:g}."
    else:
        text += f"{roster.max_points:g}. The roster states no maximum; --out-of scales them to another."
    return text + (f" It already had a mark for {earlier:,} of them." if earlier else "")
