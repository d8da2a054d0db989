"""The top-level statements of a file: what each one binds, uses and changes, and whether it belongs to a test."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from auditor.classroom.intake.imports import dotted

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)

_DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
_SCOPES = (*_DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_FOR_PYTEST = re.compile(r"(?:set_?up|tear_?down)(?:_?(?:function|module))?|pytestmark|pytest_\w+", re.IGNORECASE)
_ASSERTING = re.compile(r"(?:.*\.)?(?:assert\w*|raises)|pytest\.fail")


@dataclass(eq=False)
class Statement:
    """Those that share a line count as one. Lines count from 0, and `end` is exclusive."""

    nodes: list[ast.stmt]
    start: int
    end: int
    binds: set[str] = field(default_factory=set)
    uses: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)  # in place; for a definition, when it is called
    rebinds: set[str] = field(default_factory=set)  # through `global`

    def walk(self) -> Iterator[ast.AST]:
        return (inner for node in self.nodes for inner in ast.walk(node))

    @cached_property
    def is_definition(self) -> bool:
        return isinstance(self.nodes[0], _DEFINITIONS)

    @cached_property
    def is_import(self) -> bool:
        return all(isinstance(node, ast.Import | ast.ImportFrom) for node in self.nodes)

    @cached_property
    def is_test(self) -> bool:
        return is_test(self.nodes[0])

    @cached_property
    def is_for_pytest(self) -> bool:
        decorators = getattr(self.nodes[0], "decorator_list", ())
        names = [dotted(each.func if isinstance(each, ast.Call) else each) for each in decorators]
        return any(name.endswith("fixture") for name in names) or any(
            map(_FOR_PYTEST.fullmatch, self.binds - {"setup"})
        )

    @cached_property
    def asserts(self) -> bool:
        return any(map(asserts, self.nodes))

    @cached_property
    def returns(self) -> bool:
        return any(isinstance(node, ast.Return | ast.Yield) and node.value for node in self.walk())


def statements_of(tree: ast.Module) -> list[Statement]:
    found: list[Statement] = []
    for node in tree.body:
        start = min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))) - 1
        if not found or start >= found[-1].end:
            found.append(Statement([], start, start))
        statement = found[-1]
        statement.nodes.append(node)
        statement.end = node.end_lineno or node.lineno
        statement.binds |= _bound(node)
        statement.uses |= _used(node)
        statement.changes |= _changed(node) & _used(node)
        statement.rebinds |= {name for each in ast.walk(node) if isinstance(each, ast.Global) for name in each.names}
    return found


def is_test(node: ast.stmt) -> bool:
    if isinstance(node, ast.ClassDef):
        is_case = any(dotted(base).endswith("TestCase") for base in node.bases)
        return is_case or (node.name.startswith("Test") and any(map(is_test, node.body)))
    if not isinstance(node, FUNCTIONS) or not node.name.startswith("test"):
        return False
    return asserts(node) or not any(isinstance(each, ast.Return) and each.value for each in ast.walk(node))


def asserts(node: ast.AST) -> bool:
    return any(
        isinstance(each, ast.Assert)
        or (isinstance(each, ast.Call) and _ASSERTING.fullmatch(dotted(each.func)))
        or (isinstance(each, ast.Raise) and dotted(getattr(each.exc, "func", each.exc or each)) == "AssertionError")
        for each in ast.walk(node)
    )


def is_main_block(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and {"__name__", "'__main__'"} <= set(ast.unparse(node.test).split())


def _bound(node: ast.AST) -> set[str]:
    if isinstance(node, _SCOPES):
        return {node.name} if isinstance(node, _DEFINITIONS) else set()
    if isinstance(node, ast.alias):
        return {node.asname or node.name.partition(".")[0]}
    if isinstance(node, ast.Name):
        return set() if isinstance(node.ctx, ast.Load) else {node.id}
    return {name for child in ast.iter_child_nodes(node) for name in _bound(child)}


def _used(node: ast.AST) -> set[str]:
    """The names that it takes from around it."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    children = list(ast.iter_child_nodes(node))
    used = {name for child in children for name in _used(child)}
    if isinstance(node, ast.AugAssign):
        return used | _bound(node.target)
    if isinstance(node, ast.For):
        return (used - _bound(node.target)) | _used(node.iter)
    if not isinstance(node, _SCOPES) or isinstance(node, ast.ClassDef):
        return used
    signature = [*getattr(node, "decorator_list", ()), *([node.args] if hasattr(node, "args") else [])]
    own = {name for child in children for name in _bound(child)}
    own |= {each.arg for part in signature for each in ast.walk(part) if isinstance(each, ast.arg)}
    shared = {name for each in ast.walk(node) if isinstance(each, ast.Global) for name in each.names}
    return (used - own) | shared | {name for part in signature for name in _used(part)}


def _changed(node: ast.AST) -> set[str]:
    targets: list[ast.expr] = []
    for each in ast.walk(node):
        if isinstance(each, ast.Attribute | ast.Subscript) and not isinstance(each.ctx, ast.Load):
            targets.append(each.value)
        elif isinstance(each, ast.Expr) and isinstance(call := each.value, ast.Call):
            targets += [call.func.value] if isinstance(call.func, ast.Attribute) else []
    return {inner.id for target in targets for inner in ast.walk(target) if isinstance(inner, ast.Name)}
