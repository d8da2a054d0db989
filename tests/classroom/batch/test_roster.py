"""`--roster`: each system's export comes back with our marks in it, and nothing else changed."""

import csv
import io
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from sample_batches import UNSOLVED, audit_batch, files_of, under, write
from sample_submissions import prepared

from auditor.classroom.batch.entry import Entry, Person, Upload
from auditor.classroom.batch.output import Output
from auditor.classroom.batch.roster.filling import ABSENT, AMBIGUOUS, CLOSED, UNGRADED, UNMATCHED, write_import
from auditor.classroom.batch.roster.reading import read_roster
from auditor.classroom.batch.rows import Outcome, Row

PACKET = prepared().packet  # slotmerge, of 12 points

# `@1` and `@2` stand for the marks of the first two students.
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Notes,Quiz (11),HW 3: Slot merge (12),Current Score (2026)
,,,,,,,Manual Posting,
    Points Possible,,,,,,5.00,20.00,(read only)
"One, Stüdent",101,0071,user1,A,"a ""note"",
of two lines",4.00,@1,80.00
"Two, Student",102,0072,two@example.edu,A,,EX,@2,
"Student, Test",109,,0a1b,A,,,,
"""
WORKSHEET = """\
Identifier,"Full name","Email address",Grade,"Maximum Grade","Grade can be changed","Last modified (grade)"
"Participant 101","Stüdent One",one@example.edu,@1,20.00,Yes,-
"Participant 102","Student Two",two@example.edu,@2,20.00,Yes,"Monday, 5 October 2026, 9:00 AM"
"""
MOODLE = """\
"First name",Surname,"ID number","Email address","Quiz: Quiz (Real)","Assignment: slotmerge (Real)",\
"Assignment: slotmerge (Percentage)","Assignment: slotmerge (Feedback)","Course total (Real)"
Stüdent,One,0071,one@example.edu,4.00,@1,-,,4.00
Student,Two,0072,two@example.edu,-,@2,-,,-
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Total [Total Pts: up to 20 Score] |1"\t\
"Lab [Total Pts: 20 Score] |2"
"One"\t"Stüdent"\t"user1"\t"0071"\t"0.00"\t"@1"
"Two"\t"Student"\t"user2"\t"0072"\t""\t"@2"
"Teacher_PreviewUser"\t"A"\t"teacher_previewuser"\t""\t""\t""
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>,\
Slotmerge Points Grade <Numeric MaxPoints:20 Weight:10>,End-of-Line Indicator
#0071,#user1,One,Stüdent,4,@1,#
#0072,#user2,Two,Student,,@2,#
"""


def with_marks(text, first="", second=""):
    return text.replace("@1", first).replace("@2", second)


def hand_in(name, points=9, platform="", file=None, others=(), **person):
    uploads = (Upload("work.zip", Path("in", file)),) if file else ()
    entry = Entry(name, (Person(name, **person), *others), uploads, platform=platform)
    return entry, Row(
        name, "anon", name, name, (), False, (), Outcome("error" if points is None else "pass", points=points)
    )


@pytest.fixture
def fill(tmp_path):
    """Returns import.csv, and who is listed for which problem."""

    def filled(content, *hand_ins, anonymous=False, packet=PACKET, **options):
        write(
            tmp_path, {"roster": content if isinstance(content, bytes) else with_marks(content), ".audit-batch/x": ""}
        )
        for _, row in hand_ins:
            write(tmp_path / "reports" / row.folder, {"candidate.html": f"for {row.label}", "staff.html": "secret"})
        roster = read_roster(tmp_path / "roster", packet, **options)
        done = write_import(roster, hand_ins, Output(tmp_path, "", tmp_path), anonymous=anonymous)
        return (tmp_path / "import.csv").read_bytes(), [(each.problem, each.who) for each in done.left_out]

    return filled


@pytest.mark.parametrize("text", [CANVAS, WORKSHEET, MOODLE, BLACKBOARD, BRIGHTSPACE], ids=lambda text: text[:10])
@pytest.mark.parametrize(
    ("encoding", "bom", "end"),
    [("utf-8", "", "\n"), ("utf-8", "\ufeff", "\r\n"), ("utf-16-le", "\ufeff", "\r\n"), ("cp1252", "", "\r")],
)
def test_only_the_marks_change(fill, text, encoding, bom, end):
    def saved(*marks):
        return (bom + with_marks(text, *marks).replace("\n", end)).encode(encoding)

    content, listed = fill(saved("", "3.50"), hand_in("Stüdent One", 10), out_of=20)

    assert content == saved("16.67", "3.50")
    assert [(problem, "Two" in who) for problem, who in listed] == [(ABSENT, True)]


@pytest.mark.parametrize(
    ("separator", "maximum", "mark"),
    [(";", "1.000,00", "833,33"), (",", "1,000.00", "833.33"), (";", "1 000,00", "833,33")],
)
def test_numbers_are_read_and_written_as_the_roster_has_them(fill, separator, maximum, mark):
    def saved(value):
        text = io.StringIO()
        rows = [["Student", "ID", "Section", "Lab (1)"], ["Points Possible", "", "", maximum], ["A, B", "7", "", value]]
        csv.writer(text, delimiter=separator).writerows(rows)
        return text.getvalue().encode()

    assert fill(saved(""), hand_in("7", 10))[0] == saved(mark)


def test_a_decimal_comma_between_commas_is_quoted(fill):
    text = WORKSHEET.replace("20.00", '"20,00"')

    assert fill(text, hand_in("101", 10))[0].decode() == with_marks(text, '"16,67"')


def test_a_title_and_empty_rows_are_dropped(fill):
    text = "Grades, autumn\n\n" + BRIGHTSPACE.replace("\n#0072", "\n,,,,,,\n#0072") + "\n"

    assert fill(text, hand_in("user2", 0))[0].decode() == with_marks(BRIGHTSPACE, "", "0")


@pytest.mark.parametrize(
    ("options", "mark"), [({}, "9"), ({"out_of": 100}, "75"), ({"packet": None, "out_of": 50}, "4.5")]
)
def test_without_a_stated_maximum_only_an_option_scales(fill, options, mark):
    assert fill(MOODLE, hand_in("0071"), column="slotmerge", **options)[0].decode() == with_marks(MOODLE, mark)


@pytest.mark.parametrize(
    ("text", "work"),
    [
        *((CANVAS, hand_in(name)) for name in ("102", "0072", "Two@Example.edu", "student_two", "Two, Student")),
        (CANVAS, hand_in("somebody", platform="canvas", id="102")),
        (CANVAS, hand_in("Stüdent One", platform="gradescope", id="0072")),
        (WORKSHEET, hand_in("Participant 102", platform="moodle", id="102")),
        (WORKSHEET, hand_in("S. Two", platform="gradescope", id="5", email="two@example.edu")),
        (BLACKBOARD, hand_in("user2", platform="blackboard", username="user2")),
        # Their ids are internal, and these equal the other student's number by chance.
        (BRIGHTSPACE, hand_in("Student Two", platform="brightspace", id="0071")),
        (MOODLE, hand_in("Student Two", platform="moodle", id="0071")),
    ],
    ids=lambda value: value[:7] if isinstance(value, str) else value[0].source,
)
def test_a_hand_in_finds_its_student(fill, text, work):
    assert fill(text, work, out_of=20)[0].decode() == with_marks(text, "", "15")


@pytest.mark.parametrize(
    "work",
    [
        *map(hand_in, ["Two", "Student Tw", "Student One", "72", "two", "user1-final"]),
        hand_in("Student Two", platform="canvas", id="999"),
        hand_in("Student Two", platform="gradescope", id="102"),
    ],
    ids=lambda work: work[0].source,
)
def test_nearly_is_no_match(fill, work):
    content, listed = fill(CANVAS, work)

    assert content.decode() == with_marks(CANVAS)
    assert [problem for problem, _ in listed] == [UNMATCHED, ABSENT, ABSENT]


@pytest.mark.parametrize(
    ("text", "hand_ins", "problems"),
    [
        (CANVAS.replace("One, Stüdent", "Two, Student"), [hand_in("Student Two")], [AMBIGUOUS]),
        (CANVAS.replace("0071", "102"), [hand_in("102")], [AMBIGUOUS]),
        (CANVAS, [hand_in("101"), hand_in("user1", 3)], [AMBIGUOUS, ABSENT]),
        (with_marks(CANVAS, "7", "8"), [hand_in("101", None)], [UNGRADED, ABSENT]),
        (with_marks(CANVAS, "EX", "N/A"), [hand_in("101"), hand_in("102")], [CLOSED, CLOSED]),
        (WORKSHEET.replace("Yes", "No"), [hand_in("101")], [CLOSED, ABSENT]),
    ],
    ids=["namesakes", "two kinds of id", "two hand-ins", "ungraded", "excused", "locked"],
)
def test_what_is_in_doubt_stays_and_is_listed(fill, tmp_path, text, hand_ins, problems):
    content, listed = fill(text, *hand_ins)

    assert content.decode() == with_marks(text)
    assert [problem for problem, _ in listed] == problems
    assert (tmp_path / "not-imported.csv").read_text(encoding="utf-8").count("\n") == 1 + len(problems)
    assert not (tmp_path / "feedback.zip").exists()


def test_a_mark_that_awaits_a_reviewer_is_not_imported(fill):
    entry, row = hand_in("101")

    content, listed = fill(CANVAS, (entry, replace(row, outcome=replace(row.outcome, open_points=3))))

    assert (content.decode(), listed[0]) == (with_marks(CANVAS), (UNGRADED, "One, Stüdent (row 4)"))


def test_a_maximum_is_read_by_its_own_decimal_mark(fill):
    text = CANVAS.replace("5.00", '"5,00"')

    assert fill(text, hand_in("101"))[0].decode() == with_marks(text, "15")


def test_every_member_of_a_group_gets_the_mark(fill):
    work = hand_in("A", platform="gradescope", id="0071", others=[Person("B", "0072"), Person("C", "0073")])

    assert fill(CANVAS, work) == (with_marks(CANVAS, "15", "15").encode(), [(UNMATCHED, "C of A")])


def test_the_number_of_a_moodle_group_is_no_participant(fill):
    text = "Identifier,Full name,Group,Grade,Last modified (grade)\nParticipant 1,Student One,Red,@1,-\n"
    text += "Participant 2,Student Two,Red,@2,-\nParticipant 3,Student Three,Blue,,-\n"

    content, listed = fill(text, hand_in("Red", platform="moodle", id="3"), hand_in("Gone", platform="moodle", id="3"))

    assert content.decode() == with_marks(text, "9", "9")
    assert listed == [(UNMATCHED, "Gone"), (ABSENT, "Student Three (row 4)")]


@pytest.mark.parametrize(
    ("text", "work", "name"),
    [
        (
            CANVAS,
            hand_in("two_2", platform="canvas", id="102", file="two_2_LATE_102_555_work.zip"),
            "two_102_555_feedback.html",
        ),
        (WORKSHEET, hand_in("student_two"), "Student Two_102_assignsubmission_file_feedback.html"),
        (
            MOODLE,
            hand_in("Student_Two", platform="moodle", id="8"),
            "Student Two_8_assignsubmission_file_feedback.html",
        ),
        *(
            (
                BRIGHTSPACE,
                hand_in(
                    "Student Two", platform="brightspace", id="8", file=f"8-9 - Student Two - Oct 5, 2026 901 PM{end}"
                ),
                "8-9 - Student Two - Oct 5, 2026 901 PM - feedback.html",
            )
            for end in ("", "/work.zip", " - work.zip", ".zip")
        ),
    ],
    ids=[
        "canvas",
        "worksheet",
        "moodle",
        "brightspace folder",
        "brightspace file in folder",
        "brightspace file",
        "brightspace zip",
    ],
)
def test_feedback_is_named_as_the_system_matches_it(fill, tmp_path, text, work, name):
    fill(text, work)

    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        assert {each: archive.read(each).decode() for each in archive.namelist()} == {name: f"for {work[1].label}"}


def test_an_anonymous_list_names_nobody(fill, tmp_path):
    entry, row = hand_in("Stüdent One", None)

    _, listed = fill(BRIGHTSPACE, (entry, replace(row, label="anon-1")), anonymous=True)

    assert listed == [(UNGRADED, "anon-1"), (ABSENT, "Row 3")]


@pytest.mark.parametrize(
    ("titles", "column", "chosen"),
    [
        (["Slotmerge quiz", "SLOTMERGE"], None, 1),
        (["HW 10", "HW 1: Lists"], "hw1", 1),
        (["Lab 1", "Lab 1"], "Lab 1 (1)", 1),
        (["Essay", "slotmerge"], "essay", 0),
    ],
)
def test_the_column_is_chosen_by_its_name(tmp_path, titles, column, chosen):
    headings = ",".join(f"{title} ({number})" for number, title in enumerate(titles))
    write(tmp_path, {"roster": f"Student,ID,Section,{headings}\nA,1,,,\n"})

    assert read_roster(tmp_path / "roster", PACKET, column).assignment.place == 3 + chosen


@pytest.mark.parametrize(
    ("content", "more", "complaint"),
    [
        (CANVAS.replace("Slot merge", "Essay"), [], "none is named like slotmerge"),
        (CANVAS.replace("Quiz", "Slotmerge quiz"), [], "2 are named like slotmerge"),
        (CANVAS, ["--column", "Current Score"], "None of its assignments is called Current Score"),
        (CANVAS, ["--out-of", "10"], "out of 20, not 10"),
        (CANVAS.replace(",EX,@2,", ""), [], "Row 5 has 6 cells"),
        (MOODLE.replace("slotmerge (Real)", "slotmerge (Feedback)"), [], "holds a percentage"),
        (WORKSHEET.replace("Maximum Grade", "Scale"), [], "words of a scale"),
        (BLACKBOARD.replace("20 Score] |2", "20 Letter] |2"), [], "the type Letter"),
        (BRIGHTSPACE.replace("Numeric MaxPoints:20", "PassFail MaxPoints:20"), [], "the type PassFail"),
        (BRIGHTSPACE.partition("\n")[0], [], "lists no students"),
        (BRIGHTSPACE.encode("utf-16")[:-1], [], "cut short"),
        ("Student,ID,Section\nA,1,B\n", [], "no column"),
        ("name,email\na,b\n", [], "no row of headings"),
        ("", [], "no row of headings"),
        (b"PK\x03\x04", [], "workbook"),
        (None, [], "Cannot read the roster"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value and len(value) < 50 else "",
)
def test_a_bad_roster_stops_the_batch_before_anything_is_written(tmp_path, capsys, content, more, complaint):
    write(tmp_path, {**under("in/a", UNSOLVED), **({} if content is None else {"roster": content})})

    assert audit_batch(tmp_path / "in", tmp_path / "out", "--roster", tmp_path / "roster", *more) == 2

    assert complaint in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_the_files_for_the_gradebook_are_those_of_the_last_run_and_never_the_users(tmp_path, capsys):
    export, out, roster = tmp_path / "in", tmp_path / "out", tmp_path / "in" / "roster.xls"
    write(export, {**under("one@example.edu", UNSOLVED), roster.name: with_marks(WORKSHEET)})

    assert audit_batch(export, out, "--roster", roster, "--anonymous") == 0

    assert (out / "import.csv").read_text(encoding="utf-8") == with_marks(WORKSHEET, "0")
    naming = [path for path, content in files_of(out).items() if b"dent One" in content or b"one@" in content]
    assert sorted(naming) == ["feedback.zip", "import.csv"]
    shown = capsys.readouterr().out
    assert "1 submission:" in shown
    assert "marks for 1 of 2 students, out of 20" in shown
    assert "Student Two" not in shown

    assert audit_batch(export, out, "--roster", out / "import.csv") == 2
    assert audit_batch(export, out) == 0
    assert not {"import.csv", "feedback.zip", "not-imported.csv"} & files_of(out).keys()

    write(out, {"import.csv": "mine"})
    assert [audit_batch(export, out, "--roster", roster), audit_batch(export, out)] == [2, 0]
    assert (out / "import.csv").read_text() == "mine"
