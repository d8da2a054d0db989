"""Tests that are written down and never collected: in a stray file or class, or shadowed by a later name."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from auditor.checks.inquiry import Inquiry
from auditor.checks.outline import Definition, Function, Outline, statements
from auditor.checks.usage import is_fixture
from auditor.core import Finding, plural
from auditor.worker.protocol.events import Collected
from auditor.worker.shared import last_name


def shadowed_tests(inquiry: Inquiry) -> Iterator[Finding]:
    collected = _collected_names(inquiry)
    for path, outline in inquiry.outlines.suite.items():
        for block in (outline.body, *(node.body for node in outline.statements if isinstance(node, ast.ClassDef))):
            latest: dict[str, Definition] = {}
            for node in (node for node in reversed(block) if isinstance(node, Definition)):
                later = latest.setdefault(node.name, node)
                if later is not node and node.name in collected.get(path, ()) and not _is_used(outline, node, later):
                    yield Finding(
                        code="duplicate-test",
                        severity="warning",
                        message=f"{node.name} never runs, since line {later.lineno} defines that name again.",
                        file=path,
                        line=node.lineno,
                        remedy="Give each test a name of its own.",
                    )


def stray_tests(inquiry: Inquiry) -> Iterator[Finding]:
    baseline, suite = inquiry.baseline, inquiry.outlines.suite
    if inquiry.project.pytest_args or not (baseline.run.first(Collected) or baseline.run.exit_code == 5):
        return  # The caller chose the tests, or pytest never came to choose any.
    collected = _collected_names(inquiry)
    excused = [file.id for file in baseline.uncollectable] + [file.id for file in baseline.skipped_files]
    for path, outline in suite.items():
        if path.endswith("conftest.py") or any(
            path == e.partition("::")[0] or path.startswith(f"{e}/") for e in excused
        ):
            continue
        strays = [test for test in _tests(outline) if not _is_collected(inquiry, path, test, collected)]
        if not strays:
            continue
        names = ", ".join("::".join(node.name for node in test) for test in strays[:10])
        yield Finding(
            code="stray-tests",
            severity="warning",
            message=f"pytest never collects {plural(len(strays), 'test')} in {path}.",
            file=path,
            line=strays[0][-1].lineno,
            evidence=names + ", ..." * (len(strays) > 10),
            remedy="Keep tests at module level, or in a class named Test* that has no __init__."
            if path in collected
            else "Name the file test_*.py or add it to `python_files`, and move it to where `testpaths` looks.",
        )


def _collected_names(inquiry: Inquiry) -> dict[str, set[str]]:
    """By file: the names of its collected functions and classes, and each path of them, joined with "::"."""
    found: dict[str, set[str]] = {}
    groups = [(case.file, case.place[0]) for case in inquiry.cases]
    for file, group in groups + [(group.partition("::")[0], group) for group in inquiry.observations.deselected]:
        names = group.split("::")[1:]
        found.setdefault(file or "", set()).update(names, ["::".join(names)])
    return found


def _tests(outline: Outline) -> Iterator[tuple[Definition, ...]]:
    """Each function that looks like a test, after the definitions that hold it."""
    pending: list[tuple[Definition, ...]] = [(node,) for node in reversed(outline.body) if isinstance(node, Definition)]
    while pending:
        *outer, node = test = pending.pop()
        if isinstance(node, Function) and node.name.startswith("test") and not is_fixture(node) and _asserts(node):
            yield test
        if isinstance(node, ast.ClassDef) or (node.name.startswith("test") and not outer):
            inner = [member for member in node.body if isinstance(member, Function)]
            pending += [(*test, member) for member in reversed(inner)]


def _asserts(function: Function) -> bool:
    return any(
        isinstance(statement, ast.Assert | ast.With)
        or last_name(getattr(getattr(statement, "value", None), "func", statement)).startswith("assert")
        for statement in statements(function.body)
    )


def _is_collected(inquiry: Inquiry, path: str, test: tuple[Definition, ...], collected: dict[str, set[str]]) -> bool:
    """Also through a subclass, an import or a call."""
    if "::".join(node.name for node in test) in collected.get(path, ()):
        return True
    name = test[0].name if isinstance(test[0], ast.ClassDef) else test[-1].name
    for other, outline in inquiry.outlines.suite.items():
        if other == path:
            running = [node for node in outline.body if path in collected and not _is_main_guard(node)]
            if any(last_name(node) == name for statement in running for node in ast.walk(statement)):
                return True
        elif name in outline.source.text or "*" in outline.bindings:
            targets = (inquiry.outlines.resolve(binding, other) for _, binding in outline.imports)
            if any(target and target[0] == path for target in targets):
                return True
    return False


def _is_main_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and last_name(getattr(statement.test, "left", statement)) == "__name__"


def _is_used(outline: Outline, earlier: Definition, later: Definition) -> bool:
    """Whether something takes hold of the first definition, as `class TestB(TestA)` does, before its name is gone."""
    between = (node for node in outline.body if (earlier.end_lineno or 0) < node.lineno <= later.lineno)
    return any(last_name(node) == earlier.name for statement in between for node in ast.walk(statement))
