"""Rewriting test code so that the recorder sees what it calls, indexes, compares and reads."""

from __future__ import annotations

import ast
from types import CodeType

CALLEE = "_audit_callee_"
OPERAND = "_audit_operand_of_"

# No call is allowed in a pattern, and an annotation may be read as text.
_UNTOUCHED = ("pattern", "annotation", "returns", "type_params")


def tapped(source: str, file: str) -> CodeType:
    """Each tap hands back what it is given, unless the recorder wants to follow it."""
    tree = ast.parse(source, file)
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        for label, child in ast.iter_fields(node):
            if label not in _UNTOUCHED:
                pending += (item for item in (child if type(child) is list else [child]) if isinstance(item, ast.AST))
        _tap_parts(node)
    return compile(tree, file, "exec", dont_inherit=True)


def _tap_parts(node: ast.AST) -> None:
    match node:
        case ast.Call():
            node.func = _through(CALLEE, node.func)
        case ast.Attribute() | ast.Subscript():
            node.value = _through(OPERAND, node.value)
        case ast.Compare(ops=[ast.In() | ast.NotIn()]):
            node.comparators = [_through(OPERAND, node.comparators[0])]
        case ast.Compare(ops=[ast.Is() | ast.IsNot()]):
            pass
        case ast.Compare(ops=[_]) | ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult()):
            node.left = _through(OPERAND, node.left)
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            node.decorator_list = [_through(CALLEE, decorator) for decorator in node.decorator_list]


def _through(tap: str, node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Constant):
        return node
    return ast.copy_location(ast.Call(ast.copy_location(ast.Name(tap, ast.Load()), node), [node], []), node)
