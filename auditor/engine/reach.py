"""From the traced run: which tests can notice a change to a line, and which others they need beside them.

A set of tests is an int, with a bit for each index.
"""

from __future__ import annotations

import functools
import operator
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from auditor.engine.baseline import Baseline, Case, cases_of
from auditor.engine.early import EarlyRuns
from auditor.engine.vetting import Candidate
from auditor.errors import CannotAudit
from auditor.project.model import Project
from auditor.worker.protocol import Lines, Stage

Tests = int

# Below this, tests that only warm a functools cache are simply run too.
_CHEAP_SECONDS = 0.005
# Going through a module's values reads its constants without looking at their names.
_NAMESPACE = rb"(?:\b(?:globals|locals)\(\)|\bvars\((?!self\b)[^()]*\)|(?<!self)\.__dict__)"
_NAMESPACE_VALUES = re.compile(rb"%b\.(?:values|items)\(|(?:=|return) *%b *\r?$" % (_NAMESPACE, _NAMESPACE), re.M)
_CLOSURE_READERS = re.compile(rb"__closure__|getclosurevars|cloudpickle|\bdill\b")


def tests_of(indexes: Iterable[int]) -> Tests:
    tests = 0
    for index in indexes:
        tests |= 1 << index
    return tests


def indexes_of(tests: Tests) -> Iterator[int]:
    return map(re.Match.start, re.finditer("1", bin(tests)[:1:-1]))


def _from_the_first(tests: Tests, among: Tests) -> Tests:
    return among & -(tests & -tests)


@dataclass(frozen=True)
class Reach:
    """Who runs some lines."""

    tests: Tests
    at_import: bool
    after_tests: bool

    def __bool__(self) -> bool:
        return bool(self.tests or self.at_import or self.after_tests)


class ReachMap:
    def __init__(self, project: Project, baseline: Baseline) -> None:
        trace, imported = baseline.traced.first("trace"), baseline.traced.first("imported")
        if trace and trace["imported_originals"]:
            raise CannotAudit(
                f"The tests import {trace['imported_originals'][0]} itself, not audit's private copy of it.",
                "Remove the absolute path that leads there from conftest.py, the tests or PYTHONPATH.",
            )
        traced_cases = cases_of(baseline.traced)
        is_aligned = [case.place for case in traced_cases] == [case.place for case in baseline.cases]
        self.everything = tests_of(baseline.kept)
        self.is_complete = bool(trace and imported and is_aligned and not imported["incomplete"])
        self.files = trace["files"] if trace else {}
        are_reads_seen = not project.matches(_NAMESPACE_VALUES)
        self.early = EarlyRuns(project, baseline, are_reads_seen=are_reads_seen)
        self._constants = trace["constants"] if trace and are_reads_seen else {}
        self._signature_users = trace["signature_users"] if trace else {}
        self.preload = trace["preload"] if trace else {}
        self.reached_outside = bool(trace and trace["reached_outside"])
        self.untouched_until: Stage = imported["untouched_until"] if imported else "start"
        self.import_is_opaque = bool(imported and imported["spawned"])
        self.read_at_import = set(imported["reads"] if imported else ())
        # Then no part of the suite can stand for the whole of it.
        self.needs_whole_suite = not (trace and imported) or trace["hidden_state"] or imported["judges_session"]
        self.can_redo = not project.matches(_CLOSURE_READERS)
        self._seconds = [case.seconds for case in baseline.cases]
        self._opaque = self._outsiders = self._writers = self._memo_writers = 0
        self.concurrent = 0  # the tests that start threads
        self.drawing = 0  # the tests that take numbers from the `random` module, where the project sets no seed
        self._own_writers: dict[str, Tests] = defaultdict(int)  # by file: what they leave, no other file can reach
        self._files_tests: dict[str, Tests] = defaultdict(int)
        self._collected_from: dict[str, Tests] = defaultdict(int)
        self._readers: dict[str, Tests] = defaultdict(int)
        self._fixture_users: dict[int, Tests] = defaultdict(int)
        self._groups: dict[str, Tests] = defaultdict(int)
        self._changing_groups: set[Tests] = set()
        self._group_names = [case.place[0] for case in baseline.cases]
        for index in baseline.kept:
            self._groups[self._group_names[index]] |= 1 << index
            self._collected_from[baseline.cases[index].file or ""] |= 1 << index
        if self.is_complete:
            self._read_tests(baseline, traced_cases, trace["measured_children"] if trace else {})
        if self.drawing and project.mentions(b"seed("):
            self.drawing = 0
        self.open_writers = self._writers | self._memo_writers
        self.writers = functools.reduce(operator.or_, self._own_writers.values(), self.open_writers)
        # These keep their place among the others: they leave something behind, or share a fixture.
        self.entangled = functools.reduce(operator.or_, self._fixture_users.values(), self.writers)
        self._prerequisites = self._writers
        if self.seconds(self._memo_writers) < _CHEAP_SECONDS or project.mentions(b"cache_info"):
            self._prerequisites |= self._memo_writers
        self.add_changing_groups(baseline.changing_groups)

    def _read_tests(self, baseline: Baseline, traced_cases: list[Case], measured: dict[str, int]) -> None:
        untraced = self.everything
        for event in baseline.traced.all("traced"):
            index = event["index"]
            bit = 1 << index
            untraced &= ~bit
            self._files_tests[event["file"]] |= bit
            differs = traced_cases[index].outcome != baseline.cases[index].outcome
            has_unseen_child = event["spawned"] or event["children"] != measured.get(str(index), 0)
            if event["children"] or event["reads"]:
                self._outsiders |= bit
            if differs or has_unseen_child or event["incomplete"] or event["threaded"]:
                self._opaque |= bit
            if differs or event["leaves"] == "state":
                self._writers |= bit
            elif event["leaves"] == "own":
                self._own_writers[event["file"]] |= bit
            elif event["leaves"] == "memo":
                self._memo_writers |= bit
            if event["draws"]:
                self.drawing |= bit
            if event["started_threads"]:
                self.concurrent |= bit
            for path in event["reads"]:
                self._readers[path] |= bit
            for number in event["fixtures"]:
                self._fixture_users[number] |= bit
        self.is_complete = not untraced

    def add_changing_groups(self, groups: Iterable[str]) -> None:
        """Such a group's cases cannot be told apart, so they are chosen together."""
        self._changing_groups = self._changing_groups | {self._groups[name] for name in groups}

    def group_of(self, index: int) -> Tests:
        """All the cases of the same test function."""
        return self._groups[self._group_names[index]]

    def case_like(self, test_id: str) -> int | None:
        """A case of the same test function, since a mutant can change the part of an id that names parameters."""
        return next(indexes_of(self._groups.get(test_id.partition("[")[0], 0)), None)

    def of(self, path: str, lines: Lines) -> Reach:
        file = self.files.get(path, {})
        span = range(lines[0], lines[1] + 1)
        tests = 0
        for line in span:
            tests |= int(file.get("tests", {}).get(str(line), "0"), 16)
        return Reach(
            tests & self.everything,
            bool(self.early.contexts(path, lines)),
            any(line in span for line in file.get("after", ())),
        )

    def untouched_by_import(self, candidate: Candidate) -> Tests:
        """The tests to which it makes no odds that the mutant also runs before them."""
        files = self.early.only_collected_by(candidate)
        return 0 if files is None else self.everything & ~sum(self._collected_from[file] for file in files)

    def homes(self, candidate: Candidate) -> list[tuple[str, str]]:
        """For a constant that nothing but tests ever read, the modules and names that hold it."""
        return list(self._constant(candidate).get("homes", ()))

    def readers(self, candidate: Candidate, reach: Reach) -> Reach:
        """Who meets the mutant's value. That is `reach`, but for a constant or a default, which is only defined there.

        A test that defines it anew may meet it too.
        """
        if candidate.default:
            line, first, last = candidate.default
            body = self.of(candidate.mutant.file, (first, last))
            contexts = self._signature_users.get(candidate.mutant.file, {}).get(str(line), ())
            tests = body.tests | reach.tests | tests_of(map(int, filter(str.isdigit, contexts)))
            at_import = body.at_import or not all(map(str.isdigit, contexts))
            return Reach(tests & self.everything, at_import, body.after_tests or reach.after_tests)
        if candidate.mutant.id in self.early.harmless:
            return Reach(reach.tests, False, reach.after_tests)
        if self.early.table(candidate):
            readers = self.early.table_users(candidate, "tests")
            return Reach((tests_of(readers) | reach.tests) & self.everything, False, reach.after_tests)
        if not self.homes(candidate):
            return reach
        found = self._constant(candidate)
        tests = tests_of(found["tests"]) | reach.tests & ~tests_of(found["unmoved"])
        return Reach(tests & self.everything, False, reach.after_tests)

    def _constant(self, candidate: Candidate) -> dict[str, Any]:
        found: dict[str, Any] = self._constants.get(candidate.mutant.file, {}).get(str(candidate.constant), {})
        return found

    def resetters(self, candidate: Candidate) -> Tests:
        """The tests that may store into a mutated constant or table.

        Storing what is there already changes nothing on the unchanged code, but hides the mutant from later tests.
        """
        if self.early.table(candidate):
            return tests_of(self.early.table_users(candidate, "writers")) & self.everything
        return tests_of(self._constant(candidate).get("writers", ())) & self.everything

    def users_of_name(self, candidate: Candidate) -> Tests:
        """For a mutant in `NAME = ...`: the tests that run the other lines of its file where that name stands."""
        source, (first, last) = candidate.source, candidate.reach
        places = re.finditer(rf"\b{re.escape(candidate.binds)}\b", source.text) if candidate.binds else ()
        lines = {bisect_right(source.line_starts, place.start()) for place in places}
        return self.of_places((source.path, line) for line in lines if not first <= line <= last).tests

    def of_places(self, places: Iterable[tuple[str, int]]) -> Reach:
        found = [self.of(path, (line, line)) for path, line in places]
        tests = functools.reduce(operator.or_, (reach.tests for reach in found), 0)
        return Reach(tests, any(reach.at_import for reach in found), any(reach.after_tests for reach in found))

    def unseen_users(self, path: str) -> Tests:
        """The tests that may depend on any line of a file without coverage showing it."""
        return (self._opaque | self._readers.get(path, 0)) & self.everything

    def seconds(self, tests: Tests) -> float:
        return sum(map(self._seconds.__getitem__, indexes_of(tests)))

    def slower_than(self, seconds: float) -> Tests:
        return tests_of(index for index, taken in enumerate(self._seconds) if taken > seconds)

    @property
    def outsiders(self) -> Tests:
        """The tests that use the source in other ways than by calling it in their own process."""
        return self._opaque | self._outsiders

    def are_independent(self, tests: Tests) -> bool:
        """Whether their order is of no account."""
        return not tests & self.entangled

    def stretches(self) -> dict[int, Tests]:
        """The tests that leave nothing behind and stay in their own thread and process, by their last prerequisite.

        That is -1 for those that need no other. They end at the first prerequisite that leaves more than plain state.
        """
        unruly = functools.reduce(operator.or_, (*self._changing_groups, *self._fixture_users.values()), 0)
        unruly |= self.outsiders | self.concurrent
        found: dict[int, Tests] = defaultdict(int)
        calm = self.everything & ~(unruly | self.writers) if self.is_complete else 0
        for tests in self._files_tests.values():
            own = tests & self.writers & ~self.open_writers
            for index in indexes_of(tests & calm):
                if not (earlier := (self._prerequisites | own) & (1 << index) - 1) & unruly:
                    found[earlier.bit_length() - 1] |= 1 << index
        return found

    def shares_a_fixture(self, index: int) -> bool:
        return any(users >> index & 1 for users in self._fixture_users.values())

    def with_prerequisites(self, tests: Tests) -> Tests:
        """Add the earlier tests that leave something behind, so that each test finds what it would in the suite."""
        before = -1
        while tests != before:
            before = tests
            tests |= self._prerequisites & (1 << tests.bit_length()) - 1
            for file, writers in self._own_writers.items():
                tests |= writers & (1 << (tests & self._files_tests[file]).bit_length()) - 1
            for users in self._fixture_users.values():
                if users & tests:
                    tests |= users & -users  # The first user sets the fixture up.
            for group in self._changing_groups:
                if group & tests:
                    tests |= group
        return tests & self.everything

    def with_consequences(self, tests: Tests) -> Tests:
        """Every test whose outcome can change when these tests meet a mutant, with its prerequisites."""
        before = -1
        while tests != before:
            before = tests
            tests |= _from_the_first(tests & self.open_writers, self.everything)
            for file, writers in self._own_writers.items():
                tests |= _from_the_first(tests & writers, self._files_tests[file])
            for users in self._fixture_users.values():
                if users & tests:
                    tests |= users
        return self.with_prerequisites(tests)
