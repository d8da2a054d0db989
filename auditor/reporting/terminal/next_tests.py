"""The tests most worth writing, with which the summary leads."""

from __future__ import annotations

from auditor.core import Mutant, NextTest, plural
from auditor.reporting.diff import Sources
from auditor.reporting.gaps import shows_places
from auditor.reporting.terminal.page import Page
from auditor.reporting.terminal.survivors import write_diff
from auditor.reporting.wording import CONFIRM_TEST
from auditor.results import Result

MAX_NEXT_TESTS = 3
MAX_IDS = 4

_HINT_NOTES = {
    1: "Hint level 1 shows only the lessons; level 2 adds the places and why each bug got through.",
    2: "Hint level 2 shows the places and why each bug got through; level 3 adds an input that exposes it.",
    3: "Hint level 3 shows inputs that expose the bugs. The tests are yours to write.",
}


def write_next_tests(page: Page, result: Result) -> None:
    tests = result.next_tests[:MAX_NEXT_TESTS]
    if not tests:
        return
    page.heading("Write this test next" if len(tests) == 1 else "Write these tests next")
    by_id, sources = {mutant.id: mutant for mutant in result.mutants}, Sources(result)
    for number, test in enumerate(tests, start=1):
        if number > 1:
            page.gap()
        page.paragraph(test.title, lead=f"{number}. ", tone="strong")
        first = by_id.get(test.mutants[0]) if test.mutants and shows_places(result) else None
        _write_bugs(page, test, first)
        if first:
            write_diff(page, sources.diff(first))
            _row(page, "Why", first.explanation)
            _row(page, "Input", first.witness and not test.test and first.witness.call)
        _row(page, "Lesson", test.lesson)
        if test.test:
            page.gap()
            for line in filter(str.strip, test.test.split("\n")):
                page.line("     ", (line.expandtabs(4), "name"))
    page.gap()
    if any(test.test for test in tests):
        page.paragraph(CONFIRM_TEST.replace("This test", "Each test"), tone="faint")
    if result.hints in _HINT_NOTES and not result.grade:
        page.paragraph(_HINT_NOTES[result.hints], tone="faint")


def _write_bugs(page: Page, test: NextTest, first: Mutant | None) -> None:
    count = plural(len(test.mutants), "planted bug")
    if first is None:
        page.paragraph(f"For {count}.", lead="   ")
        return
    ids = " ".join(test.mutants[:MAX_IDS]) + " ..." * (len(test.mutants) > MAX_IDS)
    such_as = ", such as this one" * (len(test.mutants) > 1)
    page.paragraph(f"For {count} ({ids}){such_as} at {test.file}:{test.line}:", lead="   ")


def _row(page: Page, label: str, text: object) -> None:
    if text:
        page.paragraph(str(text), lead=(f"   {label:<8}", "faint"))
