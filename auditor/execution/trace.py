"""From the traced run: which tests may meet a change to some lines.

A set of tests is an int, with a bit for each index.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from auditor.core import CannotAudit, plural
from auditor.execution.baseline import Baseline, cases_of
from auditor.execution.coverage import loss_of_coverage
from auditor.worker.protocol.events import Doings, Imported, SuiteTraced, TestTraced
from auditor.worker.protocol.orders import Lines

Tests = int


def tests_of(indexes: Iterable[int]) -> Tests:
    tests = 0
    for index in indexes:
        tests |= 1 << index
    return tests


def indexes_of(tests: Tests) -> Iterator[int]:
    return map(re.Match.start, re.finditer("1", bin(tests)[:1:-1]))


def first_of(tests: Tests) -> int:
    return (tests & -tests).bit_length() - 1


def before(index: int) -> Tests:
    return (1 << index) - 1


@dataclass(frozen=True)
class Reach:
    """When something happens: in some tests, before the first, or after the last."""

    tests: Tests = 0
    at_import: bool = False
    after_tests: bool = False

    def __bool__(self) -> bool:
        return bool(self.tests or self.at_import or self.after_tests)

    def __or__(self, other: Reach) -> Reach:
        return Reach(self.tests | other.tests, self.at_import or other.at_import, self.after_tests or other.after_tests)

    def __and__(self, other: Reach) -> Reach:
        at_import, after_tests = self.at_import and other.at_import, self.after_tests and other.after_tests
        return Reach(self.tests & other.tests, at_import, after_tests)

    def describe(self, baseline: Baseline) -> str:
        if self.at_import or not self.tests:
            return "before the first test" if self.at_import else "after the last test"
        return f"in {plural(self.tests.bit_count(), 'test')}, first in {baseline.cases[first_of(self.tests)].id}"


class Trace:
    def __init__(self, baseline: Baseline) -> None:
        suite, imported = baseline.traced.first(SuiteTraced), baseline.traced.first(Imported)
        if suite and suite.imported_originals:
            raise CannotAudit(
                f"The tests import {suite.imported_originals[0]} itself, not audit's private copy of it.",
                "Remove the absolute path that leads there from conftest.py, the tests or PYTHONPATH.",
            )
        self.everything = tests_of(baseline.kept)
        self.files = suite.files if suite else {}
        self.reached_outside = bool(suite and suite.reached_outside)
        self.is_untouched_until_collection = bool(imported and imported.is_untouched_until_collection)
        self.outsiders = Reach()  # where the source is used in other ways than by running it in pytest's own process
        self.tying = Reach()  # where something is left that a fork would not have for its own
        self.blind = Reach()  # where anything at all may have run
        self.is_whole = not loss_of_coverage(baseline)  # or else a line may have run although it is not seen to
        self._readers: dict[str, Reach] = defaultdict(Reach)
        self._inspectors: dict[str, dict[Lines, Reach]] = defaultdict(lambda: defaultdict(Reach))

        cases, tests = cases_of(baseline.traced), baseline.traced.all(TestTraced)
        is_aligned = [case.place for case in cases] == [case.place for case in baseline.cases]
        if not (
            self.files and suite and imported and is_aligned and {test.index for test in tests} >= set(baseline.kept)
        ):
            self.blind = self.outsiders = Reach(self.everything, at_import=True, after_tests=True)
            return
        self._add(Reach(at_import=True), imported.doings, suite.measured_children.get("before", 0))
        self._add(Reach(after_tests=True), suite.doings, suite.measured_children.get("after", 0))
        for path in suite.executed_by_hand:
            self._readers[path] |= Reach(at_import=True)
        for test in tests:
            when = Reach(self.everything & 1 << test.index)
            differs = cases[test.index].outcome != baseline.cases[test.index].outcome
            self._add(when, test.doings, suite.measured_children.get(str(test.index), 0), differs or test.threaded)

    def _add(self, when: Reach, doings: Doings, measured_children: int, is_doubtful: bool = False) -> None:
        has_unseen_child = doings["spawned"] or doings["children"] != measured_children
        if is_blind := is_doubtful or has_unseen_child or doings["incomplete"]:
            self.blind |= when
        if is_blind or doings["children"] or doings["reads"] or doings["inspects"]:
            self.outsiders |= when
        if has_unseen_child or doings["ties"]:
            self.tying |= when
        for path in doings["reads"]:
            self._readers[path] |= when
        for path, first, last in doings["inspects"]:
            self._inspectors[path][first, last] |= when

    def runners(self, path: str, lines: Lines) -> Reach:
        """Who is seen to execute these lines."""
        if not (file := self.files.get(path)):
            return Reach()
        span, tests = range(lines[0], lines[1] + 1), 0
        for line in span:
            tests |= int(file["tests"].get(str(line), "0"), 16)
        at_import, after_tests = (any(line in span for line in ran) for ran in (file["before"], file["after"]))
        return Reach(tests & self.everything, at_import, after_tests)

    def unseen_users(self, path: str, lines: Lines) -> Reach:
        """Who may depend on these lines without being seen to execute them."""
        users = self.blind | self._readers.get(path, Reach())
        for (first, last), when in self._inspectors.get(path, {}).items():
            if first <= lines[1] and lines[0] <= last:
                users |= when
        return users
