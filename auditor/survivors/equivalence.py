"""Mutants that provably cannot matter. A wrong `equivalent` inflates a mark, so every doubt keeps a survivor."""

from __future__ import annotations

import ast
import functools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from auditor.core import UNDETECTED
from auditor.execution import Candidate
from auditor.survivors.known_types import KnownTypes, Names
from auditor.survivors.syntax import FUNCTIONS, JUMPS, Syntax, block_of, integer_literal, quoted
from auditor.survivors.thresholds import Threshold, telling_values, threshold_of
from auditor.worker.shared import Change, is_same

_INNER_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.ClassDef)
_CATCHING = (ast.Try, ast.TryStar, ast.With, ast.AsyncWith)
_TIES = ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE})


@dataclass(frozen=True)
class _Case:
    change: Change
    function: ast.FunctionDef | ast.AsyncFunctionDef
    nodes: list[ast.AST]  # from the function down to the site
    types: Callable[[], KnownTypes | None]  # dear, so asked for last


def mark_equivalent(candidates: Iterable[Candidate], syntax: Syntax) -> None:
    names_of = functools.cache(Names)

    @functools.cache
    def types_of(tree: ast.Module, function: ast.FunctionDef | ast.AsyncFunctionDef) -> KnownTypes | None:
        return KnownTypes(names_of(tree), function) if names_of(tree).is_transparent else None

    for candidate in candidates:
        mutant = candidate.mutant
        # A change that moves a name to another scope, or makes a generator a function, acts far from its place.
        if mutant.status not in UNDETECTED or mutant.breaks or candidate.needs_import:
            continue
        module, change = syntax.module(candidate.source), syntax.change(candidate)
        if not module or not change:
            continue
        nodes = [old for old, _ in change.path]
        depth = max((depth for depth, node in enumerate(nodes[:-1]) if isinstance(node, FUNCTIONS)), default=0)
        function, nodes = nodes[depth], nodes[depth:]
        if not depth or nodes[1] not in function.body or any(isinstance(node, _INNER_SCOPES) for node in nodes):
            continue
        case = _Case(change, function, nodes, functools.partial(types_of, module.tree, function))
        if reason := next(filter(None, (argument(case) for argument in _ARGUMENTS)), None):
            mutant.status, mutant.reason, mutant.diagnosis = "equivalent", reason, None


def _dead_code(case: _Case) -> str | None:
    for parent, node in pairwise(case.nodes):
        for earlier in _before(parent, node):
            if isinstance(earlier, JUMPS):
                return f"This code can never run: it follows the `{_keyword(earlier)}` on line {earlier.lineno}."
    return None


def _unread_value(case: _Case) -> str | None:
    depth = case.nodes.index(case.change.statement)
    old, new = next(pair for pair in case.change.path if pair[0] is case.nodes[depth])
    if not (isinstance(old, ast.Assign) and isinstance(new, ast.Assign) and is_same(old.targets, new.targets)):
        return None
    target = old.targets[0]
    if len(old.targets) > 1 or not isinstance(target, ast.Name) or not all(map(_is_literal, (old.value, new.value))):
        return None
    if not (types := case.types()) or not types.is_local(target.id):
        return None
    if not _reads(case.function, target.id):
        return f"Nothing reads the local variable `{target.id}`."
    inner = (node for node in ast.walk(case.function) if isinstance(node, (*_INNER_SCOPES, *FUNCTIONS)))
    is_captured = any(_reads(node, target.id) for node in inner if node is not case.function)
    block = block_of(case.nodes[depth - 1], old)
    if is_captured or any(isinstance(node, _CATCHING) for node in case.nodes):
        return None
    if _overwrites(block[block.index(old) + 1 :], target.id):
        return f"On every path, `{target.id}` is set again before anything reads this value."
    return None


def _same_for_every_integer(case: _Case) -> str | None:
    for level in case.change.levels():
        old, new = threshold_of(level.old), threshold_of(level.new)
        if not (old and new and is_same(old.term, new.term) and (types := case.types())):
            continue
        if not types.is_integer(old.term):
            continue
        low, high = _extent(old.term, types)
        guards = list(_guards(case, old.term, types))
        bounds = [int(end) for end in (low, high) if math.isfinite(end)] + [guard.bound for guard, _, _ in guards]
        possible = [value for value in telling_values(old, new, bounds) if low <= value <= high]
        if any(all(guard.holds(value) == outcome for guard, outcome, _ in guards) for value in possible):
            continue
        limits = f" from {low} to {high}" if math.isfinite(high) else f" of at least {low}" * math.isfinite(low)
        checks = f" that has passed the check on line {', '.join(str(line) for *_, line in guards)}" * bool(possible)
        fact = f"{quoted(old.term)} is an integer{limits}{checks}"
        return f"{fact}, so {quoted(level.old)} and {quoted(level.new)} always agree."
    return None


def _harmless_tie(case: _Case) -> str | None:
    old, new = case.change.path[-1]
    if not (isinstance(old, ast.Compare) and isinstance(new, ast.Compare) and len(old.ops) == len(new.ops) == 1):
        return None
    sides = [old.left, *old.comparators]
    if {type(old.ops[0]), type(new.ops[0])} not in _TIES or not is_same(sides, [new.left, *new.comparators]):
        return None
    match case.nodes[-2]:
        case ast.If(body=[ast.Assign(targets=[ast.Name() as one], value=other)], orelse=[]):
            chosen = [one, other]
        case ast.IfExp(test=test, body=body, orelse=orelse) if test is old:
            chosen = [body, orelse]
        case _:
            return None
    if sorted(map(ast.unparse, chosen)) != sorted(map(ast.unparse, sides)):
        return None
    are_simple = all(isinstance(side, ast.Name) or integer_literal(side) is not None for side in sides)
    if are_simple and (types := case.types()) and all(map(types.is_integer, sides)):
        both = " and ".join(map(quoted, sides))
        return f"It matters only where the integers {both} are equal, and then either branch gives the same value."
    return None


def _copy_of_a_new_list(case: _Case) -> str | None:
    for level in case.change.levels():
        match level.old:
            case ast.Call(args=[inner], keywords=[]) if is_same(inner, level.new) and (types := case.types()):
                is_new = isinstance(inner, ast.List | ast.ListComp) or types.calls_builtin(inner, "sorted", "list")
                if is_new and types.calls_builtin(level.old, "list"):
                    return f"{quoted(inner)} is a new list already, so a copy of it is no different."
    return None


def _match_is_always_true(case: _Case) -> str | None:
    for level in case.change.levels():
        match level.old:
            case ast.Compare(left=value, ops=[ast.Is() | ast.IsNot() as sign], comparators=[ast.Constant(value=None)]):
                if isinstance(sign, ast.Is):
                    is_truth_test = is_same(level.new, ast.UnaryOp(ast.Not(), value))
                else:
                    is_truth_test = level.is_condition and is_same(level.new, value)
                if is_truth_test and (types := case.types()) and types.is_match_or_none(value):
                    return f"{quoted(value)} is None or a match of a regular expression, and a match is always true."
    return None


_ARGUMENTS = (
    _dead_code,
    _unread_value,
    _same_for_every_integer,
    _harmless_tie,
    _copy_of_a_new_list,
    _match_is_always_true,
)


def _extent(term: ast.AST, types: KnownTypes) -> tuple[float, float]:
    """The least and the greatest value of an integer."""
    if types.calls_builtin(term, "len"):
        return 0, math.inf
    if isinstance(term, ast.BinOp) and isinstance(term.op, ast.Mod) and (base := integer_literal(term.right) or 0) > 0:
        return 0, base - 1
    match types.only_binder(term):
        case ast.Assign(value=value) | ast.AnnAssign(value=value) if value and not isinstance(value, ast.Name):
            return _extent(value, types)
        case ast.For(iter=ast.Call(args=[stop])) if not isinstance(stop, ast.Starred):
            return 0, math.inf
    return -math.inf, math.inf


def _guards(case: _Case, term: ast.expr, types: KnownTypes) -> Iterator[tuple[Threshold, bool, int]]:
    """The checks of a variable that every way to the site passes after it is set: how they came out, and where."""
    if not (binder := types.only_binder(term)):
        return
    for parent, node in pairwise(case.nodes):
        checks = [
            (earlier, False)
            for earlier in _before(parent, node)
            if isinstance(earlier, ast.If) and isinstance(earlier.body[-1], JUMPS)
        ]
        if isinstance(parent, ast.If) and node is not parent.test:
            checks.append((parent, node in parent.body))
        for check, outcome in checks:
            if (guard := threshold_of(check.test)) and is_same(guard.term, term) and binder.lineno < check.lineno:
                yield guard, outcome, check.lineno


def _before(parent: ast.AST, node: ast.AST) -> list[ast.stmt]:
    block = block_of(parent, node)
    return block[: block.index(node)] if block else []


def _overwrites(statements: list[ast.stmt], name: str) -> bool:
    for statement in statements:
        match statement:
            case ast.Assign(targets=[ast.Name(id=target)]) if target == name:
                return not _reads(statement, name)
            case ast.Return() | ast.Raise():
                return not _reads(statement, name)
            case ast.If() if not _reads(statement.test, name):
                if _overwrites(statement.body, name) and _overwrites(statement.orelse, name):
                    return True
        if _reads(statement, name) or any(isinstance(node, ast.Break | ast.Continue) for node in ast.walk(statement)):
            return False
    return False


def _reads(root: ast.AST, name: str) -> bool:
    updated = {node.target for node in ast.walk(root) if isinstance(node, ast.AugAssign)}
    uses = (node for node in ast.walk(root) if isinstance(node, ast.Name) and node.id == name)
    return any(not isinstance(node.ctx, ast.Store) or node in updated for node in uses)


def _is_literal(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) or integer_literal(node) is not None


def _keyword(statement: ast.stmt) -> str:
    return type(statement).__name__.lower()
