"""From flaws of single tests to findings, few enough to read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from auditor.checks.model import Flaw
from auditor.core import Finding, Severity
from auditor.execution import Case

_MOST_SINGLE = 3  # findings of one kind; beyond that there is one for each file, and then one in all
_MOST_NAMED = 5

REMEDIES = {
    "failing-tests": "Mend the test or the code.",
    "skipped-tests": "Let it run, or delete it. For a known bug, use xfail(strict=True).",
    "flaky-test": "Seed what is random, fix the clock, and sort what comes from a set.",
    "order-dependent": "Let each test set up what it needs, and undo what it changes.",
    "duplicate-test": "Give each case an input of its own, or delete the repeats.",
    "no-assertion": "Assert what the code returns or changes.",
    "constant-assertion": "Compare what the code returns with a value that you worked out yourself.",
    "swallowed-assertion": "Let the AssertionError reach pytest: remove the `except`, or raise it again.",
    "self-comparison": "Write the expected value out; a wrong result equals itself too.",
    "subject-not-imported": "Import the code under test, and call it.",
    "subject-not-called": "Call the code under test, and assert on what it does.",
    "subject-mocked": "Call the real thing. Mock only what it depends on, or spy on it with `wraps=`.",
    "subject-copied": "Delete the copy, and import the real one.",
    "source-inspection": "Call the code and check its results, which hold however it is spelled.",
    "wrong-test": "Take the expected result from the brief, and not from what the code does.",
}


def fold(cases: Sequence[Case], flaws: Mapping[int, Flaw], severity: Severity) -> Iterator[Finding]:
    by_kind: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index in sorted(flaws):
        by_kind[flaws[index].code, flaws[index].reason].append(index)
    for indexes in by_kind.values():
        by_function, by_file = defaultdict(list), defaultdict(list)
        for index in indexes:
            by_function[cases[index].place[0]].append(index)
            by_file[cases[index].file].append(index)
        choices = (list(by_function.values()), list(by_file.values()), [indexes])
        for group in next(groups for groups in choices if len(groups) <= _MOST_SINGLE):
            yield _finding([cases[index] for index in group], flaws[group[0]], severity)


def listing(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def _finding(cases: list[Case], flaw: Flaw, severity: Severity) -> Finding:
    first, *others = cases
    message, evidence = f"{first.id} {flaw.reason}.", flaw.evidence
    if others:
        message += f" The same holds for {len(others):,} more."
        names = listing([case.id.removeprefix(f"{first.file}::") for case in others])
        evidence = f"{evidence}\nAlso: {names}" if evidence else f"Also: {names}"
    return Finding(
        code=flaw.code,
        severity=severity,
        message=message,
        file=flaw.file or first.file,
        line=flaw.line or first.line,
        test=first.id,
        evidence=evidence or None,
        remedy=flaw.remedy or REMEDIES[flaw.code],
    )
