"""What an assertion's expression can tell: nothing where it is constant, or compares a value with itself."""

from __future__ import annotations

import ast
from collections.abc import Iterator

# An expression as nested tuples, with aliases spelled out and copies taken for their originals.
Form = tuple[object, ...]

_PURE_FUNCTIONS = {"len", "sorted", "list", "tuple", "set", "frozenset", "dict", "str", "repr", "bool", "int", "float"}
_PURE_FUNCTIONS |= {"sum", "min", "max", "abs", "all", "any", "isinstance", "type", "range", "reversed", "zip", "print"}
_PURE_FUNCTIONS |= {"copy", "deepcopy", "approx", "round"}
_COPIES = {"list", "copy", "deepcopy", "approx"}
_TYPES = {"list", "tuple", "set", "dict", "str", "int", "float", "bool", "object"}
_REFLEXIVE = (ast.Eq, ast.LtE, ast.GtE)
_OPPOSITES = {ast.Eq: ast.NotEq, ast.Is: ast.IsNot, ast.In: ast.NotIn}
_LITERAL_PARTS = (ast.Constant, ast.Tuple, ast.List, ast.Set, ast.Dict, ast.UnaryOp, ast.BinOp, ast.BoolOp, ast.Compare)


def last_name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def parts(node: ast.AST) -> Iterator[ast.expr]:
    return (child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr))


def is_pure(node: ast.AST) -> bool:
    """Whether evaluating it calls nothing that could change a value."""
    return not any(
        isinstance(part, ast.Await | ast.Yield | ast.YieldFrom | ast.NamedExpr)
        or (isinstance(part, ast.Call) and last_name(part.func) not in _PURE_FUNCTIONS)
        for part in ast.walk(node)
    )


class Locals:
    """What is known of a function's variables at one point in a straight run of statements."""

    def __init__(self) -> None:
        self._aliases: dict[str, tuple[Form, bool]] = {}  # the form, and whether it is pure
        self._literals: dict[str, bool] = {}  # whether no call can change it

    def assign(self, name: str, value: ast.expr, *, is_shared: bool) -> None:
        form, pure, literal = self.form(value), is_pure(value), self.is_literal(value)
        if not pure:
            # The call may change anything, so only what it repeats can still be compared with it.
            repeated = {n: known for n, known in self._aliases.items() if not known[1] and _holds(form, known[0])}
            self.after_a_call()
            self._aliases = repeated
        old = ("Name", name)
        self._aliases = {n: known for n, known in self._aliases.items() if n != name and not _holds(known[0], old)}
        self._literals.pop(name, None)
        if literal:
            self._literals[name] = isinstance(value, ast.Constant) and not is_shared
        elif not _holds(form, old):
            self._aliases[name] = form, pure

    def after_a_call(self) -> None:
        self._aliases = {}
        self._literals = {name: True for name, is_safe in self._literals.items() if is_safe}

    def forget(self) -> None:
        self._aliases, self._literals = {}, {}

    def form(self, node: object) -> Form:
        if isinstance(node, ast.Name):
            return self._aliases[node.id][0] if node.id in self._aliases else ("Name", node.id)
        if isinstance(node, list):
            return tuple(map(self.form, node))
        if not isinstance(node, ast.AST):
            return (repr(node),) if not isinstance(node, int) else (type(node).__name__, hex(node))
        if (original := _original(node)) is not None:
            return self.form(original)
        return (type(node).__name__, *(self.form(value) for name, value in ast.iter_fields(node) if name != "ctx"))

    def is_literal(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Name):
            return node.id in self._literals
        if isinstance(node, ast.Call):
            is_builtin = isinstance(node.func, ast.Name) and node.func.id in _PURE_FUNCTIONS - {"copy", "deepcopy"}
            values = [value for value in node.args if last_name(value) not in _TYPES]
            return is_builtin and not node.keywords and all(map(self.is_literal, values))
        return isinstance(node, (*_LITERAL_PARTS, ast.Subscript)) and all(map(self.is_literal, parts(node)))

    def is_constant(self, test: ast.expr) -> bool:
        """Only literals go into it. One that is reached in a passing test is therefore always true."""
        if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
            return all(self.is_constant(value) or self.is_always_true(value) for value in test.values)
        return self.is_literal(test)

    def is_always_true(self, test: ast.expr) -> bool:
        """It looks like a check, but its shape makes it true."""
        if isinstance(test, ast.Tuple | ast.List | ast.Set):
            return any(not isinstance(element, ast.Starred) for element in test.elts)
        if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or):
            forms = [self.form(value) for value in test.values]
            return any(
                (isinstance(value, ast.Constant) and bool(value.value))
                or self.is_always_true(value)
                or self.form(_opposite(value)) in forms
                for value in test.values
            )
        if isinstance(test, ast.Compare) and len(test.ops) == 1 and isinstance(test.ops[0], ast.GtE):
            is_length = isinstance(test.left, ast.Call) and last_name(test.left.func) == "len"
            return is_length and self.form(test.comparators[0]) == self.form(ast.Constant(0))
        if isinstance(test, ast.Call) and last_name(test.func) == "isinstance" and len(test.args) == 2:
            return last_name(test.args[1]) == "object"
        return isinstance(test, ast.Lambda | ast.GeneratorExp)

    def compares_with_itself(self, test: ast.expr) -> bool:
        if isinstance(test, ast.BoolOp):
            return all(map(self.compares_with_itself, test.values))
        if not isinstance(test, ast.Compare) or len(test.ops) != 1:
            return False
        left, right = test.left, test.comparators[0]
        if isinstance(test.ops[0], ast.Is):  # `f() is f()` checks a cache.
            return isinstance(left, ast.Name) and isinstance(right, ast.Name) and left.id == right.id
        form = self.form(left)
        return isinstance(test.ops[0], _REFLEXIVE) and form == self.form(right) and not _constructs(form)


def _original(node: ast.AST) -> ast.expr | None:
    if isinstance(node, ast.Call) and last_name(node.func) in _COPIES and not node.keywords:
        if len(node.args) == 1:
            return node.args[0]
        if not node.args and isinstance(node.func, ast.Attribute):
            return node.func.value
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice) and not any(parts(node.slice)):
        return node.value
    return None


def _opposite(test: ast.expr) -> ast.expr:
    if isinstance(test, ast.Compare) and len(test.ops) == 1 and type(test.ops[0]) in _OPPOSITES:
        return ast.Compare(test.left, [_OPPOSITES[type(test.ops[0])]()], test.comparators)
    return ast.UnaryOp(ast.Not(), test)


def _holds(form: Form, part: Form) -> bool:
    return form == part or any(_holds(inner, part) for inner in form if isinstance(inner, tuple))


def _constructs(form: Form) -> bool:
    """`Point(1) == Point(1)` tests equality itself, which may be generated and so leave no trace."""
    if form[0] != "Call" or not isinstance(callee := form[1], tuple):
        return False
    name = callee[2][0].strip("'") if callee[0] == "Attribute" else callee[1]
    return isinstance(name, str) and name[:1].isupper()
