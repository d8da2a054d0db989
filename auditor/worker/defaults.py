"""Mutants of a literal default argument, which can be put into a function that is already imported."""

from __future__ import annotations

import ast
import functools
import warnings
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import NamedTuple

from .protocol import Edit, Lines
from .units import SourceModule, first_line, last_line

Function = ast.FunctionDef | ast.AsyncFunctionDef
Slot = int | str  # a position among the defaults, or the name of a keyword-only argument

_IMMUTABLE_PARTS = (ast.Constant, ast.Tuple, ast.UnaryOp, ast.BinOp, ast.unaryop, ast.operator, ast.Load)


class ChangedDefault(NamedTuple):
    line: int  # where the definition begins, with its decorators
    body: Lines
    slot: Slot
    value: CodeType


def changed_default(module: SourceModule, edit: Edit) -> ChangedDefault | None:
    """Where the edit only gives another literal to one default of a module's function or a class's method."""
    lines = module.lines_of(edit)
    if not (old := _function_with_header_on(module.tree.body, lines)):
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            new = _function_with_header_on(ast.parse(module.source(module.unit(edit), edit)).body, (old.lineno,) * 2)
        except SyntaxError:
            return None
        if not new or _without_defaults(old) != _without_defaults(new) or slots(old).keys() != slots(new).keys():
            return None
        pairs = {slot: (default, slots(new)[slot]) for slot, default in slots(old).items()}
        changed = [slot for slot, pair in pairs.items() if ast.dump(pair[0]) != ast.dump(pair[1])]
        if len(changed) != 1 or not all(map(is_immutable_literal, pairs[changed[0]])):
            return None
        value = compile(ast.Expression(pairs[changed[0]][1]), module.path, "eval", dont_inherit=True)
    return ChangedDefault(first_line(old), (old.body[0].lineno, last_line(old)), changed[0], value)


def slots(function: Function) -> dict[Slot, ast.expr]:
    arguments = function.args
    found: dict[Slot, ast.expr] = dict(enumerate(arguments.defaults))
    named = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    return found | {argument.arg: default for argument, default in named if default}


def is_immutable_literal(value: ast.expr) -> bool:
    return all(isinstance(part, _IMMUTABLE_PARTS) for part in ast.walk(value))


def put_default(function: FunctionType, slot: Slot, value: CodeType) -> Callable[[], None]:
    """Returns what undoes it."""
    if isinstance(slot, int):
        before = function.__defaults__ or ()
        function.__defaults__ = (*before[:slot], eval(value, {}), *before[slot + 1 :])
        return functools.partial(setattr, function, "__defaults__", before)
    named = function.__kwdefaults__ or {}
    if slot not in named:
        raise KeyError(slot)  # A class has mangled the name.
    function.__kwdefaults__ = {**named, slot: eval(value, {})}
    return functools.partial(setattr, function, "__kwdefaults__", named)


def _function_with_header_on(body: list[ast.stmt], lines: Lines) -> Function | None:
    for statement in body:
        if statement.lineno <= lines[0] <= last_line(statement):
            if isinstance(statement, ast.ClassDef):
                return _function_with_header_on(statement.body, lines)
            if isinstance(statement, Function) and lines[1] < first_line(statement.body[0]):
                return statement
    return None


def _without_defaults(function: Function) -> list[str]:
    arguments = function.args
    parts = [*arguments.posonlyargs, *arguments.args, arguments.vararg, *arguments.kwonlyargs, arguments.kwarg]
    shape = (function.name, len(arguments.posonlyargs), len(arguments.args), bool(arguments.vararg))
    return [repr(shape), *(ast.dump(part) if part else "" for part in (*parts, function.returns))]
