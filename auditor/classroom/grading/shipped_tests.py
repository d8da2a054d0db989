"""The tests that came with the starter: they earn nothing, and a packet may forbid changing them.

They are compared as syntax trees, so reformatting them, or adding tests beside them, is no change.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from auditor.classroom.packets.model import Packet, is_test_path
from auditor.core import Finding
from auditor.execution import Baseline, Case
from auditor.project import Project

Parts = dict[str, ast.stmt]  # by "Class::name"; a later definition replaces an earlier one, as in Python

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class ShippedTests:
    def __init__(self, packet: Packet, project: Project) -> None:
        self._packet = packet
        self._project = project
        paths = [path for path in packet.starter if path.endswith(".py") and is_test_path(path)]
        self._shipped = {path: _parts(packet.starter[path]) for path in paths}
        self._tests = {
            (path, name): part
            for path, parts in self._shipped.items()
            for name, part in parts.items()
            if isinstance(part, _FUNCTIONS) and part.name.startswith("test")
        }

    def among(self, baseline: Baseline) -> frozenset[int]:
        """The shipped tests, and copies of them under any name."""
        if not self._tests:
            return frozenset()
        shipped = set(map(_substance, self._tests.values()))
        files = {path: _parts(self._project.read(path)) for path in {case.file for case in baseline.cases} if path}

        def is_shipped(case: Case) -> bool:
            part = files.get(case.file or "", {}).get(_name(case))
            return isinstance(part, _FUNCTIONS) and _substance(part) in shipped

        return frozenset(index for index, case in enumerate(baseline.cases) if is_shipped(case))

    def findings(self, baseline: Baseline) -> Iterator[Finding]:
        if not self._packet.protects_tests:
            return
        changed = set()
        for path, parts in self._shipped.items():
            theirs = _parts(self._project.read(path)) if path in self._project.files else {}
            for name, part in parts.items():
                if name not in theirs or _shape(theirs[name]) != _shape(part):
                    changed.add((path, name))
                    line, how = (theirs[name].lineno, "changed") if name in theirs else (None, "removed")
                    yield _finding(path, line, f"{name}, which came with the task, has been {how}.")
        for path, name in sorted(self._tests.keys() - changed):
            outcomes = {case.outcome for case in baseline.cases if (case.file, _name(case)) == (path, name)}
            is_missing = not outcomes and not baseline.uncollectable
            if is_missing or outcomes & {"skipped", "xfailed"}:
                yield _finding(path, None, f"{name}, which came with the task, is skipped or kept from running.")


def _name(case: Case) -> str:
    return case.place[0].partition("::")[2]


def _parts(data: bytes) -> Parts:
    def walk(body: list[ast.stmt], prefix: str) -> Iterator[tuple[str, ast.stmt]]:
        for node in body:
            if isinstance(node, ast.ClassDef):
                yield from walk(node.body, f"{prefix}{node.name}::")
            elif isinstance(node, _FUNCTIONS):
                yield prefix + node.name, node
            elif isinstance(node, ast.Assign):
                yield prefix + ast.unparse(node.targets[0]), node
            elif isinstance(node, ast.AnnAssign):
                yield prefix + ast.unparse(node.target), node

    try:
        return dict(walk(ast.parse(data).body, ""))
    except (SyntaxError, ValueError, RecursionError):
        return {}


def _substance(function: ast.FunctionDef | ast.AsyncFunctionDef) -> tuple[str, ...]:
    """Whatever its name, docstring and annotations."""
    body = function.body[ast.get_docstring(function) is not None :]
    return (*(argument.arg for argument in function.args.args), *map(ast.dump, [*function.decorator_list, *body]))


def _shape(part: ast.stmt) -> tuple[str, ...]:
    return _substance(part) if isinstance(part, _FUNCTIONS) else (ast.dump(part),)


def _finding(path: str, line: int | None, message: str) -> Finding:
    remedy = "Put the shipped tests back as they were, and mend the code instead. Adding tests is welcome."
    return Finding(code="shipped-test-changed", severity="error", message=message, file=path, line=line, remedy=remedy)
