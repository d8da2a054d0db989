"""Which test catches what, which catch nothing, and which add nothing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from auditor.core import Mutant, plural
from auditor.reporting.terminal.page import Page
from auditor.reporting.wording import place_name
from auditor.results import Result

MAX_TESTS = 20
MAX_FUNCTIONS = 4


def write_matrix(page: Page, result: Result) -> None:
    if not result.matrix:
        return
    passing = [case.id for case in result.cases if case.outcome == "passed"]
    caught: dict[str, list[Mutant]] = defaultdict(list)
    for mutant in result.mutants:
        for test in mutant.killed_by:
            caught[test].append(mutant)
    alone = Counter(mutant.killed_by[0] for mutant in result.mutants if len(mutant.killed_by) == 1)
    page.heading("Which test catches what")
    page.line(("Catches  Alone  Test", "faint"))
    shown = page.first(sorted(caught, key=lambda test: (-alone[test], -len(caught[test]), test)), MAX_TESTS)
    for test in shown:
        page.line(f"{len(caught[test]):>7,}{alone[test]:>7,}  ", (test, "name"))
        if places := _places(caught[test]):
            page.paragraph(places, lead=" " * 18, tone="faint")
    page.more(len(caught) - len(shown), "tests", indent=0)
    idle = [test for test in passing if test not in caught]
    _write_list(page, idle, "Catching no planted bug", "They may test code that was not audited, or check too little.")
    remark = "The rest catch all that these do, even with all of these gone. They may still document a case."
    _write_list(page, _dispensable(caught), "Adding nothing", remark)


def _places(mutants: Sequence[Mutant]) -> str:
    counts = Counter(place_name(mutant.function) for mutant in mutants if mutant.file)
    listed = [f"{count:,} in {name}" for name, count in counts.most_common(MAX_FUNCTIONS)]
    return ", ".join(listed) + ", ..." * (len(counts) > MAX_FUNCTIONS)


def _dispensable(caught: dict[str, list[Mutant]]) -> list[str]:
    """Tests that can all go at once, the weakest first, with every mutant still caught."""
    killers = Counter(mutant.id for mutants in caught.values() for mutant in mutants)
    found = []
    for test in sorted(caught, key=lambda test: (len(caught[test]), test)):
        if all(killers[mutant.id] > 1 for mutant in caught[test]):
            killers.subtract(mutant.id for mutant in caught[test])
            found.append(test)
    return found


def _write_list(page: Page, tests: Sequence[str], title: str, remark: str) -> None:
    page.gap()
    page.paragraph(f"{title}: {plural(len(tests), 'test') if tests else 'no test'}", tone="strong")
    if tests:
        page.paragraph(remark, tone="faint")
    shown = page.first(tests, MAX_TESTS)
    for test in shown:
        page.line("  ", (test, "name"))
    page.more(len(tests) - len(shown))
