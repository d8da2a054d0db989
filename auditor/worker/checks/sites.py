"""Finding the places where a test file checks something, and putting a call to the recorder before each."""

from __future__ import annotations

import ast
import builtins
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from .expressions import Locals, is_pure, last_name, parts

RECORDER = "_audit_check_"

Kind = Literal["real", "constant", "always-true", "self"]

_EXPECTING = re.compile(r"raises|warns|deprecated_call|Raises(Group|Exc)|assert_?(raises|warns).*", re.IGNORECASE)
_ASSERTING = re.compile(r"_*assert.*|fail(If|Unless).*")
_RAISING = {"check_call", "check_output", "check_returncode", "raise_for_status"}
_EQUALITY = re.compile(r"assert(?!Not)(\w*Equals?)|assert_\w*(equal|allclose)")
_ONE_VALUE = {"assertTrue", "assertFalse", "assertIsNone", "assertIsNotNone", "assert_"}
_TWO_VALUES = {"assertNotEqual", "assertIn", "assertNotIn", "assertIs", "assertIsNot", "assertLess", "assertGreater"}
_NEVER_SWALLOWING = {"patch", "object", "dict", "open", "subTest", "catch_warnings", "context", "TemporaryDirectory"}
_CATCHING = {"AssertionError", "Exception", "BaseException"}
_TryStar: type[ast.Try] = getattr(ast, "TryStar", ast.Try)  # Python 3.10 has none.
_BRANCHING = (ast.If, ast.Try, _TryStar, ast.For, ast.AsyncFor, ast.While, ast.Match)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(frozen=True)
class Site:
    line: int
    kind: Kind = "real"
    raises: Literal["assertion", "fail"] | None = "assertion"  # how it fails; None where we cannot imitate that
    callee: str = ""  # it counts for its name alone, so not where the suite defines that name itself
    digest: int = 0  # of its expression, however that is spread over variables


class Instrumenter:
    """Changes one module's tree in place. Site numbers index `sites`, which all modules share."""

    def __init__(self, file: str, sites: list[tuple[str, Site]]) -> None:
        self.defined: set[str] = set()
        self.guarded: list[range] = []  # lines from which a failure may not get out
        self.expecting: list[range] = []  # lines in which a failure is the point
        self._file = file
        self._sites = sites
        self._aliases: set[str] = set()
        self._shared: set[str] = set()
        self._function: ast.FunctionDef | ast.AsyncFunctionDef | None = None

    def instrument(self, tree: ast.Module, source: bytes) -> None:
        if b"nonlocal" in source or b"global" in source:
            declarations = (node for node in ast.walk(tree) if isinstance(node, ast.Global | ast.Nonlocal))
            self._shared = {name for node in declarations for name in node.names}
        self._block(tree.body)

    def _block(self, block: list[ast.stmt]) -> None:
        known, statements = Locals(), list(block)
        block.clear()
        for statement, following in zip(statements, [*statements[1:], None], strict=False):
            site = self._site(statement, following, known) if self._function else None
            if site:
                block.append(self._call_recorder(site, statement))
            block.append(statement)
            self._note_handlers(statement, is_check=site is not None)
            self._learn(statement, known, is_check=site is not None)
            outer = self._function
            if isinstance(statement, _FUNCTIONS):
                self._function = statement
                self.defined.add(statement.name)
            for inner in _blocks(statement):
                self._block(inner)
            self._function = outer

    def _call_recorder(self, site: Site, statement: ast.stmt) -> ast.stmt:
        self._sites.append((self._file, site))
        call = ast.Expr(ast.Call(ast.Name(RECORDER, ast.Load()), [ast.Constant(len(self._sites) - 1)], []))
        for node in ast.walk(call):
            ast.copy_location(node, statement)
        return call

    def _site(self, statement: ast.stmt, following: ast.stmt | None, known: Locals) -> Site | None:
        line = statement.lineno
        if _failure(statement) or isinstance(statement, (*_FUNCTIONS, ast.ClassDef)):
            return None
        if isinstance(statement, ast.Assert):
            return Site(line, _kind(statement.test, known), digest=_digest(known, statement.test))
        if isinstance(statement, _BRANCHING) and (failure := _guarded_failure(statement, following)):
            if not isinstance(statement, ast.If):
                return Site(line, raises=None)
            return Site(line, _kind(_negated(statement.test), known), failure, digest=_digest(known, statement.test))
        for call in _calls(statement):
            name = last_name(call.func)
            if _EXPECTING.fullmatch(name) or _is_strict(call):
                return Site(line, raises=None)
            if _ASSERTING.fullmatch(name) or name in self._aliases:
                test = _as_expression(name, call.args)
                is_override = self._function is not None and self._function.name == name
                kind = _kind(test, known) if test else "real"
                return Site(line, kind, callee="" if is_override else name, digest=_digest(known, test or call))
        return Site(line, raises=None) if self._enters_a_parameter(statement) else None

    def _enters_a_parameter(self, statement: ast.stmt) -> bool:
        """`with expectation:`, where each case brings its own `pytest.raises`."""
        assert self._function
        return isinstance(statement, ast.With) and any(
            isinstance(item.context_expr, ast.Name) and item.context_expr.id == parameter.arg
            for item in statement.items
            for parameter in self._function.args.args
        )

    def _note_handlers(self, statement: ast.stmt, *, is_check: bool) -> None:
        if isinstance(statement, (ast.Try, _TryStar)):
            lines = range(statement.body[0].lineno, (statement.body[-1].end_lineno or 0) + 1)
            leaves = any(isinstance(last, ast.Return | ast.Break | ast.Continue) for last in statement.finalbody)
            if leaves or any(map(_may_catch, statement.handlers)):
                (self.expecting if is_check else self.guarded).append(lines)
        elif isinstance(statement, ast.With | ast.AsyncWith) or is_check:
            lines = range(statement.lineno, (statement.end_lineno or 0) + 1)
            if any(_EXPECTING.fullmatch(last_name(call.func)) for call in _calls(statement)):
                self.expecting.append(lines)
            elif isinstance(statement, ast.With | ast.AsyncWith):
                managers = (getattr(item.context_expr, "func", item.context_expr) for item in statement.items)
                if not _NEVER_SWALLOWING.issuperset(map(last_name, managers)):
                    self.guarded.append(range(statement.body[0].lineno, lines.stop))

    def _learn(self, statement: ast.stmt, known: Locals, *, is_check: bool) -> None:
        if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            if len(targets) == 1 and isinstance(target := targets[0], ast.Name):
                if _ASSERTING.fullmatch(last_name(statement.value)):
                    self._aliases.add(target.id)
                if self._function:
                    known.assign(target.id, statement.value, is_shared=target.id in self._shared)
                return
        if not isinstance(statement, ast.Assert | ast.Expr | ast.Pass):
            known.forget()
        elif self._function:
            values = list(parts(statement))
            if is_check and isinstance(call := values[0], ast.Call) and _as_expression(last_name(call.func), call.args):
                values = call.args
            if not all(map(is_pure, values)):
                known.after_a_call()


def _kind(test: ast.expr, known: Locals) -> Kind:
    if known.is_constant(test):
        return "constant"
    if known.is_always_true(test):
        return "always-true"
    return "self" if known.compares_with_itself(test) else "real"


def _digest(known: Locals, test: ast.expr) -> int:
    return zlib.crc32(ascii(known.form(test)).encode())


def _as_expression(name: str, values: list[ast.expr]) -> ast.expr | None:
    """What a unittest assertion asserts, as far as `_kind` cares."""
    if len(values) >= 2 and (_EQUALITY.fullmatch(name) or name in _TWO_VALUES):
        return ast.Compare(values[0], [ast.NotEq() if name in _TWO_VALUES else ast.Eq()], [values[1]])
    if values and name in _ONE_VALUE:
        return values[0] if name == "assertTrue" else ast.UnaryOp(ast.Not(), values[0])
    return None


def _negated(test: ast.expr) -> ast.expr:
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return test.operand
    if isinstance(test, ast.Compare) and len(test.ops) == 1 and isinstance(test.ops[0], ast.NotEq):
        return ast.Compare(test.left, [ast.Eq()], test.comparators)
    return ast.UnaryOp(ast.Not(), test)


def _failure(statement: ast.stmt | None) -> Literal["assertion", "fail"] | None:
    """How a statement fails, if it does so whenever it is reached."""
    if isinstance(statement, ast.Assert) and isinstance(statement.test, ast.Constant) and not statement.test.value:
        return "assertion"
    if isinstance(statement, ast.Raise) and statement.exc:
        return "assertion"
    if isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call):
        if last_name(call.func) == "fail":
            return "assertion" if last_name(getattr(call.func, "value", call)) == "self" else "fail"
        if last_name(call.func) == "assertTrue" and call.args and getattr(call.args[0], "value", None) is False:
            return "assertion"
    return None


def _guarded_failure(statement: ast.stmt, following: ast.stmt | None) -> Literal["assertion", "fail"] | None:
    """`if wrong: fail()`, and the ways of expecting an exception by hand."""
    for block in _blocks(statement):
        for failure in filter(None, map(_failure, block)):
            is_tried = isinstance(statement, ast.Try) and block is statement.body and failure == "assertion"
            if not (is_tried and any(map(_catches_all, getattr(statement, "handlers", ())))):
                return failure
    return _failure(following)


def _caught(handler: ast.ExceptHandler) -> list[str]:
    kinds = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
    return [last_name(kind) if kind else "BaseException" for kind in kinds]


def _catches_all(handler: ast.ExceptHandler) -> bool:
    return not _CATCHING.isdisjoint(_caught(handler))


def _may_catch(handler: ast.ExceptHandler) -> bool:
    return any(name in _CATCHING or not hasattr(builtins, name) for name in _caught(handler))


def _is_strict(call: ast.Call) -> bool:
    """It makes a bad exit status, or a warning, raise."""
    name = last_name(call.func)
    if name in ("simplefilter", "filterwarnings"):
        return bool(call.args) and getattr(call.args[0], "value", None) == "error"
    checks = any(word.arg == "check" and getattr(word.value, "value", None) is True for word in call.keywords)
    return name in _RAISING or (name == "run" and checks)


def _calls(statement: ast.stmt) -> Iterator[ast.Call]:
    """Those of the statement itself, not of the blocks within it."""
    heads = [item.context_expr for item in getattr(statement, "items", ())] or parts(statement)
    return (node for head in heads for node in ast.walk(head) if isinstance(node, ast.Call))


def _blocks(statement: ast.stmt) -> Iterator[list[ast.stmt]]:
    for holder in (statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())):
        for name in ("body", "orelse", "finalbody"):
            if block := getattr(holder, name, None):
                yield block
