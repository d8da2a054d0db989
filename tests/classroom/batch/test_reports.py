"""The gradebook, the names of reports, and the cohort page in Chromium."""

import csv
import io
from dataclasses import replace

import pytest
from report_samples import graded_result
from sample_submissions import prepared

from auditor.classroom.batch import cohort, cohort_page, gradebook
from auditor.classroom.batch.entry import Entry, Person
from auditor.classroom.batch.masking import Mask
from auditor.classroom.batch.naming import name_all
from auditor.classroom.batch.rows import Mark, Outcome, Row, outcome_of

PACKET = prepared().packet
MARKUP = '<img src=x onerror="alert(1)"> & </script>'


def row(name, points=None, caught=(), finding="", **more):
    outcome = Outcome("error", finding)
    if points is not None:
        marks = (Mark("cases", "Four or more tests", min(points, 2), 2, points >= 2),)
        findings = (("missing-case", "error", "Add it."),) if points < 9 else ()
        outcome = Outcome("pass" if points >= 9 else "fail", finding, "", points, marks, frozenset(caught), findings)
    return replace(Row(name, "anon-1", "folder", name, (Person(name, "007"),), False, (), outcome), **more)


CLASS = [
    row("Student 2", 12, PACKET.bugs),
    row("Stüdent 10", 9, PACKET.bugs.keys() - {"nested-shortens"}, is_late=True),
    row("Student 3", 2, ["touching-stays-apart"], "A case is missing."),
    row(MARKUP, finding=MARKUP, notes=(MARKUP,)),
]


def table(rows, **options):
    return list(csv.reader(io.StringIO(gradebook.render(rows, PACKET).decode("utf-8-sig"), newline=""), **options))


def test_the_gradebook_has_what_excel_needs_and_no_zero_for_the_ungraded():
    content = gradebook.render(CLASS, PACKET)

    assert content.startswith(b"\xef\xbb\xbfsubmission,")
    assert content.count(b"\r\n") == 5
    heading, *lines = table(CLASS)
    _, late, _, ungraded = (dict(zip(heading, line, strict=True)) for line in lines)
    assert [late[key] for key in ("name", "id", "late", "verdict", "points", "bugs_caught")] == [
        *("Stüdent 10", "007", "yes", "pass", "9", "5")
    ]
    assert (late["Four or more tests (2)"], ungraded["Four or more tests (2)"], ungraded["points"]) == ("2", "", "")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", " =1", "\t=1", "\r=1", "a\n=1", "a;=1", 'a;"=1', "\udcff"])
@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_becomes_a_formula(text, delimiter):
    lines = table([row(text, 3, finding=text, notes=(text,))], delimiter=delimiter)

    assert len(lines) == 2
    assert not [cell for cell in lines[1] if cell.lstrip().startswith(tuple("=+-@"))]


def test_every_name_gets_a_label_and_a_safe_folder_of_its_own():
    names = ["Twin", "twin", "Twin (2)", "../..", "..", "CON", "a/b", "a b", "\x1b[2J", "é" * 300, "é" * 301, "学生"]

    named = name_all([Entry(str(n), (Person(name),), ()) for n, name in enumerate(names)], "secret", anonymous=False)

    assert len({each.label.casefold() for each in named}) == len({each.folder.casefold() for each in named}) == 12
    assert {"Twin", "twin (3)", "Twin (2)", "\\x1b[2J"} < {each.label for each in named}
    assert {"submission", "submission-2", "CON_", "a-b", "a-b-2", "学生", "é" * 50} < {each.folder for each in named}


def test_an_alias_depends_on_the_secret_and_not_on_the_others():
    entries = [Entry(name, (), ()) for name in "abc"]

    def aliases(entries, secret):
        return {each.entry.source: each.label for each in name_all(entries, secret, anonymous=True)}

    assert aliases(entries[1:], "one").items() < aliases(entries, "one").items()
    assert set(aliases(entries, "one").values()).isdisjoint(aliases(entries, "two").values())
    assert list(aliases(entries, "one").values()) == sorted(aliases(entries, "one").values())


def test_masking_keeps_lengths_and_other_words():
    mask = Mask(Entry("sample.zip", (Person("Student One", "12", "one@example.com"),), ()))

    assert mask.text("student_one, 12 samples, sample.zip") == "xxxxxxxxxxx, 12 samples, xxxxxx.zip"


def test_a_fail_without_an_error_still_says_why():
    result = graded_result()
    result.findings = []
    for each in result.grade.rows:
        each.mandatory = False
    assert outcome_of(result).main_finding.startswith("2 points, and ")

    result.grade.rows[0].mandatory, result.grade.rows[0].passed = True, False
    assert outcome_of(result).main_finding.startswith(f"Not met: {result.grade.rows[0].title}.")


@pytest.mark.parametrize("most", [0, 0.5, 12, 20, 21, 100, 1000])
def test_the_spread_counts_every_grade_in_few_bars(most):
    bars = cohort.spread([row("a", points) for points in (0, most / 3, most)], most)

    assert sum(bar.passed + bar.failed for bar in bars) == 3
    assert len(bars) <= 21


@pytest.fixture
def open_cohort(visit):
    def opened(rows, packet=PACKET, identical=(), **options):
        return visit(b"".join(cohort_page.render(rows, packet, [MARKUP], identical, anonymous=False)), **options)

    return opened


def listed(page):
    return page.locator(".roster tbody tr:visible th b").all_inner_texts()


def test_the_page_sums_up_sorts_and_filters(open_cohort):
    page = open_cohort(CLASS)

    assert page.locator("h1").inner_text() == "2 of 3 pass"
    most_missed = page.locator("#missed li").first.inner_text()
    assert PACKET.bugs["nested-shortens"].lesson in most_missed
    assert "2 of 3" in " ".join(most_missed.split())
    assert "missing-case" in page.locator("#findings").inner_text()
    assert [page.locator(f".heat a.{kind}").count() for kind in ("caught", "missed")] == [12, 6]
    assert page.locator("img").count() == 0

    page.get_by_role("button", name="Points").click()
    assert listed(page) == ["Student 2", "Stüdent 10", "Student 3", MARKUP]
    page.get_by_role("button", name="Points").press("Enter")
    assert listed(page) == ["Student 3", "Stüdent 10", "Student 2", MARKUP]
    page.get_by_role("searchbox").fill("student 1")
    assert listed(page) == ["Stüdent 10"]
    page.locator("#show-ungraded").click()
    assert listed(page) == [MARKUP]


@pytest.mark.parametrize("rows", [CLASS * 15, CLASS[-1:]], ids=["large", "none graded"])
def test_the_page_fits_a_phone_and_needs_no_script(open_cohort, rows):
    page = open_cohort(rows, viewport={"width": 390, "height": 800}, java_script_enabled=False)

    assert page.locator(".roster tbody tr").count() == len(rows)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_without_a_packet_the_page_has_scores_and_names_the_identical(open_cohort):
    rows = [replace(row(name), outcome=Outcome("pass", points=87.5, score=87.5)) for name in ("a", MARKUP, "c")]

    page = open_cohort(rows, None, [["a", MARKUP]])

    assert page.locator("#identical li").inner_text() == f"Group 1 a; {MARKUP}"
    assert page.locator(".roster td.number").all_inner_texts() == ["87.5 / 100"] * 3
    page.get_by_role("searchbox").fill("identical")
    assert listed(page) == ["a", MARKUP]
