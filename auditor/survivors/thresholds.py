"""Comparisons of one term with an integer literal, which a handful of values decide for all integers."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from auditor.survivors.syntax import integer_literal

_SIGNS: dict[type, Callable[[int, int], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


@dataclass(frozen=True)
class Threshold:
    term: ast.expr
    bound: int
    holds: Callable[[int], bool]


def threshold_of(node: ast.AST) -> Threshold | None:
    if not isinstance(node, ast.Compare) or len(node.ops) != 1 or type(node.ops[0]) not in _SIGNS:
        return None
    sign, left, right = _SIGNS[type(node.ops[0])], node.left, node.comparators[0]
    if (high := integer_literal(right)) is not None:
        return Threshold(left, high, lambda value: sign(value, high))
    if (low := integer_literal(left)) is not None:
        return Threshold(right, low, lambda value: sign(low, value))
    return None


def telling_values(old: Threshold, new: Threshold, other_bounds: Iterable[int] = ()) -> list[int]:
    """The values at and next to every bound on which the two disagree. Between bounds, nothing changes."""
    nearby = {bound + step for bound in (old.bound, new.bound, *other_bounds) for step in (-1, 0, 1)}
    return sorted(value for value in nearby if old.holds(value) != new.holds(value))
