"""mutmut's own operators, as edits. Their table is internal to mutmut, so only this module knows it."""

from __future__ import annotations

import builtins
import importlib.util
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import libcst as cst
from libcst.metadata import PositionProvider

from auditor.core import CannotAudit
from auditor.mutation.catalog import mutmut_matchers
from auditor.mutation.catalog.edit import Edit, set_apart, trimmed, widened
from auditor.mutation.catalog.functions import Mutator
from auditor.mutation.catalog.shapes import SCOPES, in_pattern
from auditor.mutation.catalog.tree import TRIVIA, Node, TokenSink, Tree

NodeOperator = Callable[[Any], Iterable[cst.CSTNode]]

# Two operators ask for every node, and act on these alone.
_KEYWORDS_AND_OPERATIONS = (
    *(cst.BaseCompOp, cst.BaseSmallStatement, cst.ComparisonTarget),
    *(cst.BinaryOperation, cst.BooleanOperation, cst.UnaryOperation),
)
_NEVER_MUTATED_CALLS = ("len", "isinstance")


@cache
def operator_table() -> list[tuple[type, str, NodeOperator]]:
    """Runs `mutmut.mutation.mutators` alone: the package around it brings configuration and global state."""
    package = importlib.util.find_spec("mutmut")
    path = Path(package.origin).parent / "mutation" / "mutators.py" if package and package.origin else None
    spec = importlib.util.spec_from_file_location("mutmut.mutation.mutators", path) if path else None
    if not (path and path.is_file() and spec and spec.loader):
        raise CannotAudit("mutmut's operators were not found.", "Install audit again, with its dependencies.")
    module = importlib.util.module_from_spec(spec)
    vars(module)["__builtins__"] = {**vars(builtins), "__import__": _import_with_light_matchers}
    spec.loader.exec_module(module)
    return list(module.mutation_operators)


def _import_with_light_matchers(name: str, *arguments: Any) -> object:
    return SimpleNamespace(matchers=mutmut_matchers) if name == "libcst.matchers" else __import__(name, *arguments)


def mutators(mutation_type: str) -> Iterator[tuple[Mutator, tuple[type, ...]]]:
    for kind, name, operator in operator_table():
        if name == mutation_type:
            yield partial(_edits, operator), _KEYWORDS_AND_OPERATIONS if kind is cst.CSTNode else (kind,)


def changes_that_spare(mutation_type: str, tree: Tree, lines: set[int]) -> set[Edit]:
    """Those that keep every node, space and comma included, which starts on one of these lines. So mutmut decides."""
    positions = tree.index(_positions)
    changes = set()
    for kind, name, operator in operator_table():
        for node in tree.all(*(each for each in tree.by_kind if name == mutation_type and issubclass(each, kind))):
            for edit, replacement in _variants(operator, tree, node):
                lost = set(_walk(node.cst)).difference(_walk(replacement))
                if lines.isdisjoint(positions[part].start.line for part in lost if part in positions):
                    changes.add(trimmed(tree.text, edit))
    return changes


def _positions(tree: Tree) -> Mapping[cst.CSTNode, Any]:
    return cst.MetadataWrapper(tree.root.cst, unsafe_skip_copy=True).resolve(PositionProvider)


def _walk(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += node.children


def _edits(operator: NodeOperator, tree: Tree, node: Node) -> Iterator[Edit]:
    return (edit for edit, _ in _variants(operator, tree, node))


def _variants(operator: NodeOperator, tree: Tree, node: Node) -> Iterator[tuple[Edit, cst.CSTNode]]:
    try:
        mutated = list(operator(node.cst))
    except (cst.CSTValidationError, ValueError):  # no such program, such as `f(a=1, None)`
        return
    if not mutated or _skipped(node):
        return
    about = node
    while about.kind is cst.ComparisonTarget or isinstance(about.cst, cst.BaseCompOp):
        about = about.parent
    for replacement in mutated:
        text = set_apart(tree, node.outer_start, node.outer_end, _Printer(tree, node).code(replacement))
        yield _whole_tokens(tree, trimmed(tree.text, Edit(about, node.outer_start, node.outer_end, text))), replacement


def _skipped(node: Node) -> bool:
    """mutmut's reasons that concern the code, as against those that concern its way of running mutants."""
    if node.kind in (cst.UnaryOperation, cst.BinaryOperation) and in_pattern(node):
        return True
    if node.kind is cst.Break and (node.enclosing(*SCOPES) or node).kind is not cst.FunctionDef:
        return True  # it would become a `return` outside a function
    return any(
        outer.kind is cst.ImportAlias
        or (outer.kind is cst.Call and getattr(outer.cst.func, "value", None) in _NEVER_MUTATED_CALLS)
        for outer in (node, *node.ancestors())
    )


def _whole_tokens(tree: Tree, edit: Edit) -> Edit:
    first, last = tree.token_index(edit.start), tree.token_index(max(edit.start, edit.end - 1))
    if tree.token_ends[last] < edit.end and last + 1 < len(tree.token_ends):
        last += 1
    if not edit.text.strip() and tree.token_starts[first] == edit.start:  # a deletion reads better with a neighbour
        first -= 1
    return widened(tree.text, edit, tree.token_starts[first], tree.token_ends[last])


class _Printer(TokenSink):
    """A node's code as it would stand in the place of another, without the space and comments around it."""

    def __init__(self, tree: Tree, place: Node) -> None:
        self.default_indent = tree.root.cst.default_indent
        self.default_newline = tree.root.cst.default_newline
        self._tree, self._place = tree, place
        self._indents: list[str] = []
        self._parts: list[str] = []
        self._significant: list[int] = []
        self._trivia_depth = 0

    def code(self, node: cst.CSTNode) -> str:
        node._codegen(self)  # type: ignore[arg-type]
        if self._parts[self._significant[-1]] == ";":
            self._significant.pop()
        code = "".join(self._parts[self._significant[0] : self._significant[-1] + 1])
        return code if "\n" in self._tree.text else code.replace("\n", "\r")  # libcst was given LF for a lone CR

    def add_token(self, token: str) -> None:
        if not self._trivia_depth and token.strip():
            self._significant.append(len(self._parts))
        self._parts.append(token)

    def before_codegen(self, node: cst.CSTNode) -> None:
        self._trivia_depth += type(node) in TRIVIA

    def after_codegen(self, node: cst.CSTNode) -> None:
        self._trivia_depth -= type(node) in TRIVIA

    def increase_indent(self, value: str) -> None:
        self._indents.append(value)

    def decrease_indent(self) -> None:
        self._indents.pop()

    def add_indent_tokens(self) -> None:
        self._parts += [self._base_indent(), *self._indents]

    def _base_indent(self) -> str:
        line = next(node for node in (self._place, *self._place.ancestors()) if _starts_a_line(node))
        before = self._tree.text[max(line.start - 400, 0) : line.start]
        return before[len(before.rstrip(" \t")) :]


def _starts_a_line(node: Node) -> bool:
    return isinstance(node.cst, (cst.BaseStatement, cst.MatchCase))
