"""What the traced run saw of each test."""

from __future__ import annotations

import ast
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from auditor.checks.outline import Definition, Function, Outline, Outlines, statements
from auditor.execution import Baseline, cases_of, indexes_of, loss_of_coverage
from auditor.worker.protocol.events import Checked, Deselected, Imported, SuiteTraced, TestTraced
from auditor.worker.protocol.orders import Probes

OBSERVING: Probes = {"checks": {}}


class Check(NamedTuple):
    file: str
    line: int
    kind: str  # "real", "constant", "always-true" or "self"
    is_guarded: bool  # something stood ready to catch its failure
    digest: int


@dataclass
class Observation:
    checks: list[Check] = field(default_factory=list)
    sees_checks: bool = False  # or else it may have made some that `checks` lacks
    sees_code: bool = False  # or else it may have run more than `functions` and `files` say
    functions: set[Function] = field(default_factory=set)
    files: set[str] = field(default_factory=set)
    runs_script: bool = False  # it ran module-level code that does more than define names
    reads_source: bool = False
    starts_process: bool = False
    parameters: dict[str, str | None] = field(default_factory=dict)  # a digest, where a value is plain data
    hidden_error: str | None = None  # what it raised, although pytest was not told of a failure
    is_strict: bool = False  # an unexpected pass would fail it
    has_failed: bool = False

    @property
    def runs_code(self) -> bool:
        return bool(self.functions) or self.runs_script


class Observations:
    def __init__(self, outlines: Outlines, baseline: Baseline) -> None:
        traced, imported, trace = baseline.traced, baseline.traced.first(Imported), baseline.traced.first(SuiteTraced)
        trace = trace if trace and trace.files else None
        self.tests = [Observation() for _ in baseline.cases]
        self.ever_run: set[Function] = set()  # by any test, or at import
        self.files_run: set[str] = set()
        self.reads_at_import = bool(imported and imported.doings["reads"])
        self.deselected = [group for event in traced.all(Deselected) for group in event.groups]
        by_place = {case.place: self.tests[index] for index, case in enumerate(baseline.cases)}
        traced_cases = cases_of(traced)
        self._traced = [by_place.get(case.place) or Observation() for case in traced_cases]
        for event in traced.all(Checked):
            seen, outcome = self._traced[event.index], traced_cases[event.index].outcome
            seen.checks = [Check(*site) for site in event.sites]
            seen.sees_checks = event.visible and outcome == "passed"
            seen.parameters, seen.hidden_error = event.parameters, event.hidden_error
            seen.is_strict, seen.has_failed = event.strict, outcome == "failed"
        for test in traced.all(TestTraced):
            seen = self._traced[test.index]
            seen.starts_process = bool(test.doings["spawned"] or test.doings["children"])
            seen.reads_source = bool(test.doings["reads"])
            is_whole = bool(trace) and traced_cases[test.index].outcome == "passed"
            seen.sees_code = is_whole and not (seen.starts_process or test.doings["incomplete"] or test.threaded)
        self.is_complete = bool(trace and imported and not imported.doings["spawned"]) and not baseline.left_out
        self.is_complete &= not loss_of_coverage(baseline)
        self.is_complete &= all(self.tests[i].sees_code for i, c in enumerate(baseline.cases) if c.outcome == "passed")
        for path, measured in trace.files.items() if trace else ():
            self._add_file(outlines[path], {int(line): int(tests, 16) for line, tests in measured["tests"].items()})

    def _add_file(self, outline: Outline, tests_by_line: dict[int, int]) -> None:
        owners: dict[int, Function] = {}
        for function in outline.functions:  # An inner function comes later, and takes its lines over.
            owners |= dict.fromkeys(range(function.body[0].lineno, (function.end_lineno or 0) + 1), function)
        quiet = {
            line
            for statement in statements(outline.body, into_definitions=False)
            if _only_defines(statement)
            for line in range(_top(statement), (_bottom(statement)) + 1)
        }
        by_owner: dict[Function | bool, int] = defaultdict(int)
        for line, tests in tests_by_line.items():
            by_owner[owners.get(line) or line not in quiet] |= tests
        for owner, tests in by_owner.items():
            self.files_run.add(outline.path)
            if not isinstance(owner, bool):
                self.ever_run.add(owner)
            for seen in map(self._traced.__getitem__, indexes_of(tests)):
                seen.files.add(outline.path)
                if isinstance(owner, bool):
                    seen.runs_script |= owner
                else:
                    seen.functions.add(owner)


def _only_defines(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant)
    return isinstance(statement, Definition | ast.Import | ast.ImportFrom | ast.If | ast.Try)


def _top(statement: ast.stmt) -> int:
    return min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))


def _bottom(statement: ast.stmt) -> int:
    return statement.lineno if isinstance(statement, ast.If | ast.Try) else statement.end_lineno or 0
