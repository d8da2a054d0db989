"""What the text of a function proves about its values. Annotations prove nothing, since Python does not check them."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator

from auditor.survivors.syntax import FUNCTIONS, integer_literal

_INTEGER_SIGNS = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod)
_MATCHING = ("match", "search", "fullmatch")
_INTROSPECTION = {"locals", "vars", "eval", "exec", "globals", "_getframe", "currentframe", "f_locals", "builtins"}
_BINDS_BY_NAME = (*FUNCTIONS, ast.ClassDef, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)


class Names:
    """Everything that binds a name below one node, in whichever scope."""

    def __init__(self, root: ast.AST) -> None:
        self.binders: dict[str, list[ast.AST]] = defaultdict(list)
        self.mentioned: set[str] = set()
        self.top_level = set(ast.iter_child_nodes(root))
        self.plain_imports: set[ast.AST] = set()
        for parent in ast.walk(root):
            if isinstance(parent, ast.Import):
                self.plain_imports.update(alias for alias in parent.names if not alias.asname)
            for node in ast.iter_child_nodes(parent):
                for name in _bound_by(node):
                    self.binders[name].append(parent if isinstance(node, ast.Name) else node)
                if isinstance(node, ast.Name | ast.Attribute):
                    self.mentioned.add(node.id if isinstance(node, ast.Name) else node.attr)

    @property
    def is_transparent(self) -> bool:
        """Whether names mean what they seem to: there is no `import *`, and no looking into namespaces."""
        return "*" not in self.binders and self.mentioned.isdisjoint(_INTROSPECTION)


class KnownTypes:
    def __init__(self, module: Names, function: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        self._module = module
        self._binders = Names(function).binders
        self._own = set(_own_statements(function))

    def calls_builtin(self, node: ast.AST, *names: str) -> bool:
        is_call = isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
        return is_call and (name := node.func.id) in names and name not in self._module.binders  # type: ignore[attr-defined]

    def is_local(self, name: str) -> bool:
        """Bound only by plain statements of the function itself."""
        binders = self._binders.get(name, ())
        return bool(binders) and all(
            binder in self._own and isinstance(binder, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.For)
            for binder in binders
        )

    def only_binder(self, node: ast.AST) -> ast.Assign | ast.AnnAssign | ast.For | None:
        if isinstance(node, ast.Name) and self.is_local(node.id):
            match self._binders[node.id]:
                case [ast.Assign() | ast.AnnAssign() | ast.For() as binder]:
                    return binder
        return None

    def is_integer(self, node: ast.AST | None, assumed: frozenset[str] = frozenset()) -> bool:
        """Exactly an `int`: no float, no bool, and no subclass with operators of its own."""
        match node:
            case ast.BinOp(op=sign) if isinstance(sign, _INTEGER_SIGNS):
                return self.is_integer(node.left, assumed) and self.is_integer(node.right, assumed)
            case ast.Name(id=name):
                return name in assumed or self._always(name, lambda by: self._binds_integer(by, assumed | {name}))
        return node is not None and (integer_literal(node) is not None or self.calls_builtin(node, "len"))

    def _binds_integer(self, binder: ast.AST, assumed: frozenset[str]) -> bool:
        match binder:
            case ast.Assign() | ast.AnnAssign():
                return self.is_integer(binder.value, assumed)
            case ast.AugAssign():
                return isinstance(binder.op, _INTEGER_SIGNS) and self.is_integer(binder.value, assumed)
        return isinstance(binder, ast.For) and self.calls_builtin(binder.iter, "range")

    def is_match_or_none(self, node: ast.AST | None) -> bool:
        match node:
            case ast.Name(id=name):
                return self._always(name, lambda by: isinstance(by, ast.Assign) and self._is_matching(by.value))
        return self._is_matching(node)

    def _is_matching(self, node: ast.AST | None) -> bool:
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=method)) if method in _MATCHING:
                return self._is_re(name) or self._is_pattern(name)
        return False

    def _is_re(self, name: str) -> bool:
        binders = self._module.binders.get(name, ())
        return name == "re" and bool(binders) and all(by in self._module.plain_imports for by in binders)

    def _is_pattern(self, name: str) -> bool:
        match self._module.binders.get(name):
            case [ast.Assign(value=ast.Call(func=ast.Attribute(value=ast.Name(id=home), attr="compile")))] as found:
                return self._is_re(home) and found[0] in self._module.top_level
        return False

    def _always(self, name: str, is_so: Callable[[ast.AST], bool]) -> bool:
        return self.is_local(name) and all(map(is_so, self._binders[name]))


def _bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(ctx=ast.Store() | ast.Del()):
            return [node.id]
        case ast.arg():
            return [node.arg]
        case ast.alias():
            return [node.asname or node.name.partition(".")[0]]
        case ast.Global() | ast.Nonlocal():
            return node.names
        case ast.MatchMapping(rest=str(rest)):
            return [rest]
    return [node.name] if isinstance(node, _BINDS_BY_NAME) and node.name else []


def _own_statements(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, (ast.expr, ast.ClassDef, *FUNCTIONS)):
            yield child
            yield from _own_statements(child)
