"""What to do next: the few steps with which a report leads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from auditor.core import UNDETECTED, by_function, plural, with_status
from auditor.reporting.diff import Diff
from auditor.reporting.gaps import Gap, shows_places, shows_tests
from auditor.results import Result

MAX_STEPS = 3


@dataclass(frozen=True)
class Step:
    title: str
    lesson: str = ""
    place: str = ""
    mutants: Sequence[str] = ()
    call: str | None = None
    test: str | None = None
    diff: Diff | None = None  # of its first mutant


def next_steps(result: Result, gaps: Sequence[Gap]) -> list[Step]:
    if not shows_places(result):
        tests = _lessons(result)
    else:
        tests = _planned_tests(result, gaps) if result.next_tests else _weakest_functions(gaps)
    return [*_repairs(result), *islice(chain(_missed_bugs(result), tests), MAX_STEPS)]


def _repairs(result: Result) -> Iterator[Step]:
    """A missed bug has a step of its own; any other error comes before all new tests."""
    errors = [f for f in result.findings if f.severity == "error" and f.code not in ("bug-survived", "missing-case")]
    if errors:
        yield Step(f"Fix the {'error' if len(errors) == 1 else 'errors'} under Findings first", errors[0].remedy)


def _missed_bugs(result: Result) -> Iterator[Step]:
    for bug in result.grade.bugs if result.grade else ():
        if not (bug.caught or bug.dismissed):
            yield Step(f"Catch the bug: {bug.title}", bug.hint or bug.lesson)


def _lessons(result: Result) -> Iterator[Step]:
    missed = Counter(mutant.operator for mutant in with_status(result.mutants, *UNDETECTED))
    notes = [result.operators[name] for name, _ in missed.most_common() if name in result.operators]
    for lesson in dict.fromkeys([test.lesson for test in result.next_tests] or [note.lesson for note in notes]):
        yield Step("Add a test", lesson)


def _planned_tests(result: Result, gaps: Sequence[Gap]) -> Iterator[Step]:
    by_id = {gap.mutant.id: gap for gap in gaps}
    for planned in result.next_tests:
        killed = [by_id[id] for id in planned.mutants if id in by_id]
        call = next((gap.call for gap in killed if gap.call), None)
        test = planned.test if shows_tests(result) else None
        place, diff = f"{planned.file}:{planned.line}", killed[0].diff if killed else None
        yield Step(planned.title, planned.lesson, place, planned.mutants, call, test, diff)


def _weakest_functions(gaps: Sequence[Gap]) -> Iterator[Step]:
    by_id = {gap.mutant.id: gap for gap in gaps}
    rank = {id: position for position, id in enumerate(by_id)}

    def urgency(group: list[Gap]) -> tuple[int, ...]:
        is_logic = group[0].mutant.function != "<module>"
        return sum(gap.is_new for gap in group), is_logic, sum(not gap.mutant.inputs_tried for gap in group)

    groups = [[by_id[m.id] for m in group] for group in by_function(gap.mutant for gap in gaps).values()]
    for group in sorted(groups, key=urgency, reverse=True):
        group.sort(key=lambda gap: rank[gap.mutant.id])
        first, missed = group[0].mutant, plural(len(group), "bug")
        name = f"the module level of `{first.file}`" if first.function == "<module>" else f"`{first.function}`"
        if all(gap.mutant.status == "no-coverage" for gap in group):
            title, lesson = f"Run the untested lines of {name}", f"No test reaches {missed} planted there."
        else:
            title, lesson = f"Test {name} more closely: {missed} got through", group[0].lesson
        ids = [gap.mutant.id for gap in group]
        yield Step(title, lesson, f"{first.file}:{first.line}", ids, group[0].call, group[0].test, group[0].diff)
