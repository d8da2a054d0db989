"""Which tests could notice a survivor, and whether that list is sure to be complete."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from auditor.engine.reach import ReachMap, Tests
from auditor.engine.vetting import Candidate
from auditor.project.model import Project
from auditor.teaching.syntax import FUNCTIONS
from auditor.worker.diagnosing.changes import Change

_PLAIN_DECORATORS = ("staticmethod", "classmethod", "property")


@dataclass(frozen=True)
class Exposure:
    candidate: Candidate
    kind: Literal["body", "constant", "default", "import"]
    tests: Tests  # those that run it, read the constant, or call the function with the default
    unseen: Tests  # those that may, without coverage showing it
    is_complete: bool  # nothing but these tests can meet it


class Exposures:
    def __init__(self, project: Project, reach_map: ReachMap) -> None:
        self._map = reach_map
        self._project = project
        self._words_of_tests: set[bytes] | None = None

    def of(self, candidate: Candidate, change: Change | None) -> Exposure:
        known, path = self._map, candidate.mutant.file
        reach, unseen = known.of(path, candidate.reach), known.unseen_users(path)
        is_traced = known.is_complete and not known.import_is_opaque and not reach.after_tests
        if homes := known.homes(candidate):
            # A test that reads the constant itself sees the change, but in no call.
            is_hidden = not any(self._is_named_by_tests(name) for _, name in homes)
            return Exposure(
                candidate, "constant", known.readers(candidate, reach).tests, unseen, is_traced and is_hidden
            )
        if change and not change.is_in_a_body and (function := _function_of_default(change)):
            body = known.of(path, (function.body[0].lineno, function.end_lineno or function.lineno))
            is_plain = all(ast.unparse(decorator) in _PLAIN_DECORATORS for decorator in function.decorator_list)
            is_complete = is_traced and is_plain and not body.at_import and not body.after_tests
            return Exposure(candidate, "default", body.tests, unseen, is_complete)
        if candidate.needs_import or not reach.tests | unseen or (change and not change.is_in_a_body):
            in_file = known.of(path, (1, len(candidate.source.line_starts))).tests
            users = in_file if reach.at_import else reach.tests
            return Exposure(candidate, "import", users or known.everything, 0, is_complete=False)
        acts_early = reach.at_import and candidate.mutant.id not in known.early.harmless
        return Exposure(candidate, "body", reach.tests, unseen, is_traced and not acts_early)

    def _is_named_by_tests(self, name: str) -> bool:
        if self._words_of_tests is None:
            self._words_of_tests = set().union(*map(self._project.words, self._project.test_files))
        return name.encode() in self._words_of_tests


def _function_of_default(change: Change) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
    for (parent, _), (child, _) in pairwise(change.path):
        if isinstance(parent, FUNCTIONS) and child is parent.args:
            return parent
    return None
