"""How tightly an expression binds, and how tightly it must bind to stand in a given place."""

from __future__ import annotations

import libcst as cst

from auditor.mutation.catalog.tree import Node, Tree

(BARE, TUPLE, WALRUS, LAMBDA, TERNARY, OR, AND, NOT, COMPARISON) = range(9)
(BIT_OR, BIT_XOR, BIT_AND, SHIFT, SUM, PRODUCT, UNARY, POWER, AWAIT, ATOM) = range(9, 19)

OF_OPERATOR: dict[type, int] = {
    cst.Or: OR,
    cst.And: AND,
    cst.Not: NOT,
    cst.BitOr: BIT_OR,
    cst.BitXor: BIT_XOR,
    cst.BitAnd: BIT_AND,
    **dict.fromkeys((cst.LeftShift, cst.RightShift), SHIFT),
    **dict.fromkeys((cst.Add, cst.Subtract), SUM),
    **dict.fromkeys((cst.Multiply, cst.Divide, cst.FloorDivide, cst.Modulo, cst.MatrixMultiply), PRODUCT),
    **dict.fromkeys((cst.Plus, cst.Minus, cst.BitInvert), UNARY),
    cst.Power: POWER,
}
_OF_KIND: dict[type, int] = {
    cst.Yield: BARE,
    cst.GeneratorExp: BARE,
    cst.Tuple: TUPLE,
    cst.NamedExpr: WALRUS,
    cst.Lambda: LAMBDA,
    cst.IfExp: TERNARY,
    cst.Comparison: COMPARISON,
    cst.Await: AWAIT,
}
_REQUIRED_IN: dict[type, int] = {
    **dict.fromkeys((cst.Attribute, cst.Call, cst.Subscript, cst.Await), ATOM),
    **dict.fromkeys((cst.Comparison, cst.ComparisonTarget, cst.StarredElement, cst.StarredDictElement), BIT_OR),
    **dict.fromkeys((cst.CompFor, cst.CompIf, cst.IfExp), OR),
    **dict.fromkeys((cst.FormattedStringExpression, cst.TemplatedStringExpression), TERNARY),
    **dict.fromkeys((cst.Assign, cst.AssignTarget, cst.AugAssign, cst.Return, cst.Expr, cst.For), TUPLE),
}
_OPERATIONS = (cst.BinaryOperation, cst.BooleanOperation, cst.UnaryOperation)


def of(node: Node) -> int:
    """Without the node's own parentheses."""
    if node.kind in _OPERATIONS:
        return OF_OPERATOR[type(node.cst.operator)]
    return _OF_KIND.get(node.kind, ATOM)


def of_operand(operator: int, *, left: bool) -> int:
    if operator == POWER:
        return AWAIT if left else UNARY
    return operator if left else operator + 1


def required_at(node: Node) -> int:
    parent = node.parent
    if parent.kind is cst.UnaryOperation:
        return of(parent)
    if parent.kind in _OPERATIONS:
        return of_operand(of(parent), left=parent.children[0] is node)
    if parent.kind is cst.IfExp and parent.cst.orelse is node.cst:
        return LAMBDA
    if parent.kind is cst.Arg and len(parent.parent.children) == 2 and node.kind is cst.GeneratorExp:
        return BARE
    return _REQUIRED_IN.get(parent.kind, LAMBDA)


def code_for(tree: Tree, node: Node, required: int) -> str:
    """The node's text, fit to stand in a place that asks for this precedence."""
    code = tree.outer_code(node)
    if not node.parenthesised and (of(node) < required or tree.needs_brackets(node)):
        return f"({code})"
    return code
