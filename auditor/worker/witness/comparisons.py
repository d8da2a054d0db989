"""Noting the operands of each comparison in the original, to know how far an input is from a boundary."""

from __future__ import annotations

import ast
import builtins
from types import CodeType
from typing import Any, NamedTuple

from ..inject.units import read_source

_NOTE = "_audit_operand_"
_MOST_NOTED_OF_A_SITE = 4
_COMPARABLE = (int, float, str)


class Comparison(NamedTuple):
    site: int
    left: Any
    right: Any

    @property
    def distance(self) -> float | None:
        is_numeric = not isinstance(self.left, str) and not isinstance(self.right, str)
        return self.left - self.right if is_numeric else None

    @property
    def side(self) -> int:
        distance = self.distance
        return int(self.left == self.right) if distance is None else (distance > 0) - (distance < 0)


class ComparisonLog:
    def __init__(self) -> None:
        self._noted: list[Comparison] = []
        self.places: list[tuple[str, int]] = []  # by site, its file and line
        self._previous: dict[int, object] = {}
        self._visits: dict[int, int] = {}
        setattr(builtins, _NOTE, self._note)

    def begin(self) -> list[Comparison]:
        """The list to which the comparisons go from now on."""
        self._noted, self._visits = [], {}
        return self._noted

    def instrumented(self, file: str) -> CodeType:
        tree = ast.parse(read_source(file), file)
        for node in [node for node in ast.walk(tree) if isinstance(node, ast.Compare)]:
            if not any(isinstance(operator, ast.Is | ast.IsNot) for operator in node.ops):
                first = len(self.places)
                operands = [self._noting(operand, file, first) for operand in (node.left, *node.comparators)]
                node.left, *node.comparators = operands
        return compile(tree, file, "exec", dont_inherit=True)

    def _noting(self, operand: ast.expr, file: str, first: int) -> ast.expr:
        site = len(self.places)
        self.places.append((file, operand.lineno))
        function, *numbers = ast.Name(_NOTE, ast.Load()), ast.Constant(site), ast.Constant(site == first)
        noting = ast.Call(function, [*numbers, operand], [])
        for node in (noting, function, *numbers):
            ast.copy_location(node, operand)
        return noting

    def _note(self, site: int, is_first: bool, value: Any) -> Any:
        self._previous[site] = value
        if not is_first and (visits := self._visits.get(site, 0)) < _MOST_NOTED_OF_A_SITE:
            self._visits[site] = visits + 1
            left = self._previous.get(site - 1)
            if _is_small(left):
                rights = list(value)[:8] if type(value) in (tuple, list, dict) else [value]
                self._noted += (Comparison(site, left, right) for right in rights if _is_small(right))
        return value


def _is_small(value: Any) -> bool:
    return type(value) in _COMPARABLE and (len(value) < 100 if type(value) is str else -1e15 < value < 1e15)
