"""Module-level data that a module works out from literals alone, such as `B = A * 2` or a list that a function fills.

Such statements name nothing that could reach beyond their own values, so running them again, apart from the module,
gives all that importing a mutant of one of them would.
"""

from __future__ import annotations

import ast
import builtins
import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import CodeType
from typing import Any, NamedTuple

from .protocol import Edit, Lines
from .units import SourceModule, constant_name, first_line, last_line

_PURE_BUILTINS = {"abs", "all", "any", "bin", "bool", "bytes", "chr", "dict", "divmod", "enumerate", "float"}
_PURE_BUILTINS |= {"frozenset", "hex", "int", "isinstance", "len", "list", "max", "min", "ord", "pow", "range"}
_PURE_BUILTINS |= {"reversed", "round", "set", "sorted", "str", "sum", "tuple", "zip"}
# Python and pytest act on these themselves.
SPECIAL_NAMES = {"__doc__", "__name__", "__path__", "__package__", "__file__", "__test__", "__unittest"}
SPECIAL_NAMES |= {"__tracebackhide__", "pytestmark", "pytest_plugins", "collect_ignore", "collect_ignore_glob"}
_STATEMENTS = (ast.FunctionDef, ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr, ast.For, ast.Pass)
# Each of these could reach outside, hide a missing name, run on for ever, or leave code among the data.
_FORBIDDEN = (ast.Import, ast.ImportFrom, ast.Global, ast.Nonlocal, ast.Try, ast.TryStar, ast.With, ast.While)
_FORBIDDEN += (ast.ClassDef, ast.Lambda, ast.Yield, ast.YieldFrom, ast.AsyncFunctionDef)  # type: ignore[assignment]
_FORBIDDEN += (ast.Match, ast.NamedExpr)  # type: ignore[assignment]
_FIXED_PARTS = (ast.Constant, ast.Tuple, ast.UnaryOp, ast.BinOp, ast.unaryop, ast.operator, ast.Load)
_INERT = (ast.Constant, ast.Load, ast.Store)
_ATOMS = (str, bytes, int, float, bool, type(None))


class NotPlain(Exception):
    """Only a real import can tell."""


@dataclass(frozen=True)
class Table:
    """Names whose values depend on each other and on nothing else, with the statements that make them."""

    names: tuple[str, ...]
    functions: frozenset[str]
    statements: tuple[ast.stmt, ...]
    builtins: frozenset[str]


class _Uses(NamedTuple):
    bound: set[str]
    called: set[str]
    read: set[str]
    shadowed: set[str]  # bound in one of its scopes, and so perhaps the module's in another


def tables_of(tree: ast.Module) -> list[Table]:
    """A lone `NAME = literal` is no table."""
    if not any(map(_may_compute, tree.body)) or any(map(_imports_every_name, tree.body)):
        return []
    plain = {statement: uses for statement in tree.body if (uses := _uses(statement))}
    bound = {
        statement: plain[statement].bound if statement in plain else bound_by(statement) for statement in tree.body
    }
    pure = frozenset(_PURE_BUILTINS.difference(*bound.values()))
    functions = {statement.name for statement in plain if isinstance(statement, ast.FunctionDef)}
    rebound = (names for statement, names in bound.items() if not isinstance(statement, ast.FunctionDef))
    barred = SPECIAL_NAMES.union(*(names & functions for names in rebound))
    while True:
        others = barred.union(*(names for statement, names in bound.items() if statement not in plain))
        known = set().union(*(uses.bound for uses in plain.values())) - others
        kept = {statement: uses for statement, uses in plain.items() if _keeps_to(uses, known, functions, pure)}
        if len(kept) == len(plain):
            break
        plain = kept
    return [
        Table(tuple(sorted(names - functions)), frozenset(names & functions), statements, pure)
        for names, statements in _connected(plain, known)
        if names - functions
    ]


def table_changed_by(module: SourceModule, tables: Iterable[Table], edit: Edit) -> Table | None:
    """Where the mutated statement still makes the same names, and keeps to its table."""
    unit = module.unit(edit)[-1:]
    for table in tables:
        if any((first_line(statement), last_line(statement)) == unit[0] for statement in table.statements):
            before, after = (_outline(module.source(unit, each)) for each in (None, edit))
            if not before or not after or (before[0], before[1].bound) != (after[0], after[1].bound):
                return None
            is_within = _keeps_to(after[1], {*table.names, *table.functions}, table.functions, table.builtins)
            return table if is_within else None
    return None


@functools.lru_cache(maxsize=4)
def _outline(source: str) -> tuple[list[str], _Uses] | None:
    statements = ast.parse(source).body
    uses = _uses(statements[0]) if len(statements) == 1 else None
    return uses and (_heading(statements[0]), uses)


class Builder:
    """Runs a table's statements in a namespace that holds nothing else."""

    def __init__(self, module: SourceModule, table: Table) -> None:
        self._module = module
        self._builtins = {name: getattr(builtins, name) for name in table.builtins}
        self._names = table.names
        units: list[tuple[Lines, ...]] = [((first_line(each), last_line(each)),) for each in table.statements]
        self._steps = {unit: module.compile(unit, None, _without_annotations)[0] for unit in units}

    def steps(self, edit: Edit | None = None) -> list[CodeType]:
        if edit is None:
            return list(self._steps.values())
        unit = self._module.unit(edit)[-1:]
        changed = self._module.compile(unit, edit, _without_annotations)[0]
        return [changed if each == unit else code for each, code in self._steps.items()]

    def values(self, steps: Iterable[CodeType]) -> dict[str, object]:
        namespace: dict[str, Any] = {"__builtins__": self._builtins}
        for code in steps:
            exec(code, namespace)
        values = {name: namespace[name] for name in self._names}
        if not is_plain_data(values):
            raise NotPlain
        return values


def is_plain_data(value: object) -> bool:
    pending: list[Any] = [value]
    seen = set()
    while pending:
        thing = pending.pop()
        if (kind := type(thing)) in _ATOMS or id(thing) in seen:
            continue
        if kind not in (list, tuple, set, frozenset, dict):
            return False
        seen.add(id(thing))
        pending += [*thing, *thing.values()] if kind is dict else thing
    return True


def _may_compute(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    is_inert = is_text or isinstance(statement, ast.FunctionDef | ast.Pass)
    return isinstance(statement, _STATEMENTS) and not is_inert and not constant_name(statement)


def _imports_every_name(statement: ast.stmt) -> bool:
    return "*" in bound_by(statement)


def bound_by(statement: ast.AST) -> set[str]:
    """Every name that a statement may bind in the scope where it stands, and perhaps more."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Name):
        return set() if isinstance(statement.ctx, ast.Load) else {statement.id}
    if isinstance(statement, ast.alias):
        return {(statement.asname or statement.name).partition(".")[0]}
    if isinstance(statement, ast.Constant):
        return set()
    if isinstance(statement, ast.comprehension):
        return bound_by(statement.iter).union(*map(bound_by, statement.ifs))
    named = {name for field in ("name", "rest") if isinstance(name := getattr(statement, field, None), str)}
    return named.union(*map(bound_by, ast.iter_child_nodes(statement)))


def _uses(statement: ast.stmt) -> _Uses | None:
    """None for a statement that may do more than compute with the names that it uses."""
    if not isinstance(statement, _STATEMENTS) or (isinstance(statement, ast.AnnAssign) and not statement.value):
        return None
    own, called, read, callees = set[str](), set[str](), set[str](), set[ast.AST]()
    is_function = isinstance(statement, ast.FunctionDef)
    if isinstance(statement, ast.FunctionDef) and not _has_fixed_defaults(statement):
        return None
    for node in _evaluated(statement):
        if isinstance(node, _FORBIDDEN):
            return None
        if isinstance(node, ast.FunctionDef) and (node.decorator_list or getattr(node, "type_params", None)):
            return None
        if isinstance(node, ast.Attribute) and (node.attr.startswith(("_", "gi_")) or type(node.ctx) is not ast.Load):
            return None
        if isinstance(node, ast.Call):
            callees.add(node.func)
        elif isinstance(node, ast.Name):
            (own if type(node.ctx) is not ast.Load else called if node in callees else read).add(node.id)
        elif isinstance(node, ast.arg):
            own.add(node.arg)
        elif isinstance(node, ast.FunctionDef) and node is not statement:
            if not is_function:
                return None
            own.add(node.name)
    return _Uses(bound_by(statement), called - own, read - own, own & (called | read))


def _has_fixed_defaults(function: ast.FunctionDef) -> bool:
    """The live function would keep whatever the real import has put into any other."""
    defaults = filter(None, (*function.args.defaults, *function.args.kw_defaults))
    return all(isinstance(part, _FIXED_PARTS) for default in defaults for part in ast.walk(default))


def _evaluated(node: ast.AST) -> Iterator[ast.AST]:
    """Parents before their children, and without the annotations."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        annotations = getattr(node, "annotation", None), getattr(node, "returns", None)
        pending += [each for each in ast.iter_child_nodes(node) if type(each) not in _INERT and each not in annotations]


def _keeps_to(uses: _Uses, known: set[str], functions: Iterable[str], pure: frozenset[str]) -> bool:
    return uses.bound <= known and uses.called - pure <= known and uses.read - pure <= known.difference(functions)


def _connected(plain: dict[ast.stmt, _Uses], known: set[str]) -> Iterator[tuple[set[str], tuple[ast.stmt, ...]]]:
    """No two share a name. A function belongs to a table only where some statement may come to call it."""
    mentioned = {statement: set().union(*uses) & known for statement, uses in plain.items()}
    definitions: dict[str, list[ast.stmt]] = defaultdict(list)
    users: dict[str, list[ast.stmt]] = defaultdict(list)
    running: list[ast.stmt] = []
    for statement in plain:
        (definitions[statement.name] if isinstance(statement, ast.FunctionDef) else running).append(statement)
    for statement in running:
        for name in mentioned[statement]:
            users[name].append(statement)
            running += definitions.pop(name, ())
    for seed in filter(_may_compute, plain):
        names, members = set[str](), [seed] if seed in mentioned else []
        for statement in members:
            for name in mentioned.pop(statement, ()):
                names.add(name)
                members += users.pop(name, ())
        yield names, tuple(sorted(set(members), key=lambda statement: (statement.lineno, statement.col_offset)))


def _heading(statement: ast.stmt) -> list[str]:
    """What is left out or kept apart when the statement is run again, so that a mutant must not have changed it."""
    if isinstance(statement, ast.FunctionDef):
        return [ast.dump(part) for part in (statement.args, statement.returns) if part]
    return [ast.dump(statement.annotation)] if isinstance(statement, ast.AnnAssign) else []


def _without_annotations(source: str) -> ast.Module:
    tree = ast.parse(source)
    nodes: list[ast.AST] = list(tree.body)
    for node in nodes:
        if not isinstance(node, ast.expr):  # No expression holds an annotation.
            nodes += ast.iter_child_nodes(node)
        for field in ("annotation", "returns"):
            if annotation := getattr(node, field, None):
                setattr(node, field, ast.copy_location(ast.Constant(None), annotation))
    return tree
