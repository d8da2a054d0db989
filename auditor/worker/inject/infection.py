"""One run of the unchanged code that notes, for many mutants, in which tests each might compute another value."""

from __future__ import annotations

import ast
import builtins
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any, TypedDict

from ..process.unpatched import BUILTINS
from ..protocol.events import Sameness
from .changes import Change
from .evaluating import Evaluator, is_plain

__builtins__ = BUILTINS

_HOOK, _LISTENERS = "__audit_see__", "__audit_listeners__"
_MOST_VALUES = 4
_LONGEST_VALUE = 40
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_getframe = sys._getframe


class Infection(TypedDict):
    visitors: list[int]  # the tests that ran its statement
    suspects: list[int]  # those in which it may have had an effect
    sameness: Sameness | None


class Watch:
    """Follows one mutant. After `most_evaluations`, every test that comes by is a suspect."""

    def __init__(self, change: Change, most_evaluations: int) -> None:
        self.change = change
        self._levels = change.levels()
        self._owner = next((old.name for old, _ in reversed(change.path) if isinstance(old, ast.ClassDef)), "")
        self._local_names = change.local_names()
        self._evaluations_left = most_evaluations
        self._visitors: set[int] = set()
        self._suspects: set[int] = set()
        self._widest = -1
        self._values: dict[ast.AST, dict[str, None]] = defaultdict(dict)

    def visit(self, test: int, _frame: FrameType) -> bool:
        self._visitors.add(test)
        return False

    def meet(self, test: int, frame: FrameType) -> bool:
        """Whether the test is now a suspect."""
        self._visitors.add(test)
        if test not in self._suspects:
            self._evaluations_left -= 1
            if self._evaluations_left < 0 or not self._levels or not self._is_harmless(frame):
                self._suspects.add(test)
        return test in self._suspects

    def _is_harmless(self, frame: FrameType) -> bool:
        for depth, level in enumerate(self._levels):
            evaluator = Evaluator(frame, self._owner, self._local_names)
            try:
                if level.is_condition:
                    is_alike = evaluator.truth(level.old) == evaluator.truth(level.new)
                else:
                    is_alike = evaluator.are_alike(evaluator.value(level.old), evaluator.value(level.new))
            except Exception:
                return False
            # Had the evaluator skipped the site, the state would not be that in which the expression began.
            if is_alike and self.change.site in evaluator.values:
                self._widest = max(self._widest, depth)
                self._note_values(evaluator)
                return True
        return False

    def _note_values(self, evaluator: Evaluator) -> None:
        for node, value in evaluator.values.items():
            if isinstance(node, ast.Name | ast.Attribute) and len(seen := self._values[node]) <= _MOST_VALUES:
                seen[repr(value) if is_plain(value) else ""] = None

    def infection(self) -> Infection:
        sameness = self._sameness() if self._widest >= 0 and not self._suspects else None
        return {"visitors": sorted(self._visitors), "suspects": sorted(self._suspects), "sameness": sameness}

    def _sameness(self) -> Sameness:
        level = self._levels[self._widest]
        seen: dict[str, dict[str, None]] = defaultdict(dict)
        for node in ast.walk(level.old):
            if node in self._values and not (name := ast.unparse(node)).isupper():
                seen[name] |= self._values[node]
        values = {
            name: list(texts)
            for name, texts in seen.items()
            if len(texts) <= _MOST_VALUES and all(0 < len(text) <= _LONGEST_VALUE for text in texts)
        }
        lacks_tie = self._widest == 0 and _moves_a_tie(level.old, level.new)
        return {"old": ast.unparse(level.old), "new": ast.unparse(level.new), "lacks_tie": lacks_tie, "values": values}


class Hooks:
    """Puts calls in front of the watched statements and expressions, and hands each call to the watches there."""

    def __init__(self, on_infection: Callable[[Watch], object] | None = None) -> None:
        """With `on_infection`, only the first infection of each mutant is of interest, and its watch ends there."""
        self.test = -1
        self._on_infection = on_infection
        self._listeners: list[list[Any]] = []

    def install(self) -> None:
        vars(builtins).update({_HOOK: self._see, _LISTENERS: self._listeners})

    def instrument(self, source: str, original: ast.Module, watches: Iterable[Watch]) -> ast.Module:
        """The watches refer to the nodes of `original`, which is the tree of `source` and stays as it is."""
        tree = ast.parse(source)
        return self._insert(tree, dict(zip(ast.walk(original), ast.walk(tree), strict=True)).__getitem__, watches)

    def instrument_file(self, source: str, watches: Iterable[Watch]) -> tuple[ast.Module, list[Watch]]:
        """The watches refer to trees of parts of `source`, with its positions. Also gives those that found a place."""
        tree = ast.parse(source)
        nodes: dict[object, list[ast.AST]] = defaultdict(list)
        for node in ast.walk(tree):
            nodes[_position(node)].append(node)
        # The parts of an f-string all have its position before Python 3.12.
        placed = [watch for watch in watches if len(nodes[_position(watch.change.site)]) == 1]
        return self._insert(tree, lambda node: nodes[_position(node)][0], placed), placed

    def _insert(self, tree: ast.Module, twin: Callable[[ast.AST], ast.AST], watches: Iterable[Watch]) -> ast.Module:
        listeners: dict[ast.AST, list[Any]] = defaultdict(list)
        for watch in watches:
            if not self._on_infection:
                listeners[twin(watch.change.statement)].append(watch.visit)
            listeners[twin(watch.change.site)].append(watch.meet)
        numbers = {node: number for number, node in enumerate(listeners, start=len(self._listeners))}
        self._listeners += listeners.values()
        _Inserter(numbers).visit(tree)
        return ast.fix_missing_locations(tree)

    def _see(self, number: int) -> None:
        frame = _getframe(1)
        for listener in self._listeners[number]:
            if listener(self.test, frame) and self._on_infection:
                self._listeners[number] = [other for other in self._listeners[number] if other is not listener]
                self._on_infection(listener.__self__)


class _Inserter(ast.NodeTransformer):
    def __init__(self, numbers: dict[ast.AST, int]) -> None:
        self._numbers = numbers

    def visit(self, node: Any) -> Any:
        self.generic_visit(node)
        if node not in self._numbers:
            return node
        number = self._numbers[node]
        are_any_left = ast.Subscript(ast.Name(_LISTENERS, ast.Load()), ast.Constant(number), ast.Load())
        seeing = ast.Call(ast.Name(_HOOK, ast.Load()), [ast.Constant(number)], [])
        call = ast.copy_location(ast.BoolOp(ast.And(), [are_any_left, seeing]), node)
        if isinstance(node, ast.stmt):
            return [ast.copy_location(ast.Expr(call), node), node]
        return ast.copy_location(ast.BoolOp(ast.Or(), [call, node]), node)


def _position(node: ast.AST) -> tuple[object, ...]:
    return type(node), *(getattr(node, name, None) for name in ("lineno", "col_offset", "end_lineno", "end_col_offset"))


def _moves_a_tie(old: ast.expr, new: ast.expr) -> bool:
    if not (isinstance(old, ast.Compare) and isinstance(new, ast.Compare)):
        return False
    signs = {type(sign) for sign in (*old.ops, *new.ops)}
    return len(old.ops) == len(new.ops) == 1 and signs in (set(_ORDERINGS[:2]), set(_ORDERINGS[2:]))
