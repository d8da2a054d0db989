"""Operators that a rewrite rule cannot express. A catalogue entry names one with `function`."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import libcst as cst

from auditor.mutation.catalog.edit import Edit
from auditor.mutation.catalog.functions import dropping, expressions, reordering
from auditor.mutation.catalog.tree import Node, Tree

Mutator = Callable[[Tree, Node], Iterable[Edit]]

_TABLE: list[tuple[Mutator, tuple[type, ...]]] = [
    (dropping.drop_call, (cst.Expr,)),
    (dropping.drop_guard, (cst.If,)),
    (dropping.drop_raise, (cst.Raise,)),
    (dropping.drop_update, (cst.Assign, cst.AnnAssign, cst.AugAssign, cst.Del)),
    (dropping.empty_body, (cst.FunctionDef,)),
    (expressions.integer_minus_one, (cst.Integer,)),
    (expressions.integer_plus_one, (cst.Integer,)),
    (expressions.negate_condition, (cst.If, cst.While, cst.IfExp, cst.CompIf, cst.MatchCase)),
    (expressions.swap_arguments, (cst.Call,)),
    (expressions.swap_elements, (cst.Tuple,)),
    (reordering.swap_statements, (cst.IndentedBlock,)),
]

# By name: the function, and the kinds of node that it is given.
FUNCTIONS = {function.__name__: (function, kinds) for function, kinds in _TABLE}
