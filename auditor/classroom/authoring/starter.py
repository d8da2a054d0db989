"""The names that a task asks for, and a starter that has their signatures and none of their code."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator, Mapping, Set

from auditor.classroom.packets.model import Files, module_of

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# These say how a name is used. Any other decorator or call is a part of the answer.
_DECLARING = frozenset(
    {"property", "setter", "deleter", "staticmethod", "classmethod", "abstractmethod", "dataclass", "contextmanager"}
    | {"field", "auto", "object", "namedtuple", "NamedTuple", "TypeVar", "NewType"}
)
_QUOTED = re.compile(r"`[^`\n]+`|[\w.]+\(")


def is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def bound_by(node: ast.stmt) -> list[str]:
    if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        return [node.name]
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    targets = node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AnnAssign) else []
    names = (each for target in targets for each in ast.walk(target) if isinstance(each, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


class Surface:
    """What neither the tests nor the brief name is the reference's own affair, unless the `whole` is asked for."""

    def __init__(self, reference: Files, model: Files, readme: str, *, whole: bool) -> None:
        self._trees = {path: ast.parse(data) for path, data in reference.items()}
        self._packages = {module_of(path).partition(".")[0] for path in reference}
        tests = [data for path, data in model.items() if path.endswith(".py")]
        named = set(re.findall(r"\w+", " ".join(_QUOTED.findall(readme))))
        named.update(*map(_identifiers, tests))
        for path, tree in self._trees.items():
            for node in tree.body:
                if bound_by(node) == ["__all__"]:
                    named.update(re.findall(r"\w+", ast.unparse(node)))
                elif _is_import(node):
                    named.update(bound_by(node) if path.endswith("__init__.py") and self._is_own_import(node) else ())
                elif _is_exception(node) or (whole and isinstance(node, (*_FUNCTIONS, ast.ClassDef))):
                    named.update(bound_by(node))
        asked = [node for tree in self._trees.values() for node in tree.body if named.intersection(bound_by(node))]
        named.update(*map(_types_in_signatures, asked))
        self._named = {name for name in named if not name.startswith("_")}
        self._text = b"\n".join(tests).decode(errors="replace")
        self._defined = {
            path: [name for node in tree.body if not _is_import(node) for name in bound_by(node)]
            for path, tree in self._trees.items()
        }

    @property
    def public(self) -> tuple[str, ...]:
        found = (
            f"{module_of(path)}:{name}"
            for path in self._trees
            if not any(part.startswith("_") for part in module_of(path).split("."))
            for name in self._offered(path, frozenset())
        )
        return tuple(dict.fromkeys(found))

    @property
    def cli(self) -> str | None:
        """The module that the tests run as a program."""
        for name in (module_of(path).removesuffix(".__main__") for path in self._trees):
            if re.search(rf"""["']-m["'],\s*["']{name}["']|["'/]{name}\.py["']""", self._text):
                return name
        return None

    def starter(self) -> dict[str, bytes]:
        wanted = {entry.partition(":")[2] for entry in self.public}
        classes = [node for tree in self._trees.values() for node in tree.body if isinstance(node, ast.ClassDef)]
        while bases := {n for c in classes if c.name in wanted for base in c.bases for n in _loaded(base)} - wanted:
            wanted |= bases
        wanted &= {name for names in self._defined.values() for name in names}
        programs = {self.cli, f"{self.cli}.__main__"}
        paths = [
            path
            for path in self._trees
            if wanted.intersection(self._defined[path])
            or path.endswith("__init__.py")
            or module_of(path) in programs
            or any(entry.startswith(f"{module_of(path)}:") for entry in self.public)
        ]
        return {path: self._stub(path, wanted, set(map(module_of, paths))).encode() for path in paths}

    def _offered(self, path: str, seen: frozenset[str]) -> Iterator[str]:
        """What the module defines, and what it passes on for others to import from it."""
        yield from (name for name in self._defined[path] if name in self._named)
        name = module_of(path).rpartition(".")[2]
        for node in self._trees[path].body:
            if not isinstance(node, ast.ImportFrom) or not self._is_own_import(node):
                continue
            for origin in (each for each in self._trees if module_of(each) == _origin(path, node) and each not in seen):
                offered = list(self._offered(origin, seen | {path}))
                for alias in node.names:
                    known = offered + self._defined[origin]
                    names = offered if alias.name == "*" else [alias.asname or alias.name] * (alias.name in known)
                    for each in filter(self._named.__contains__, names):
                        asked = rf"{name}(\.| import (\([^)]*|.*)\b){each}\b"
                        if path.endswith("__init__.py") or re.search(asked, self._text):
                            yield each

    def _is_own_import(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.ImportFrom):
            return bool(node.level) or (node.module or "").partition(".")[0] in self._packages
        return isinstance(node, ast.Import) and node.names[0].name.partition(".")[0] in self._packages

    def _stub(self, path: str, wanted: Set[str], modules: Set[str]) -> str:
        tree = ast.parse(ast.unparse(self._trees[path]))  # a copy
        imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
        for node in filter(self._is_own_import, imports):
            home = _origin(path, node) if isinstance(node, ast.ImportFrom) else ""
            is_there = [f"{home}.{a.name}".lstrip(".") in modules for a in node.names]
            is_wanted = [home in modules and (a.name == "*" or a.name in wanted) for a in node.names]
            node.names = [a for a, *reasons in zip(node.names, is_there, is_wanted, strict=True) if any(reasons)]
        assigned = [node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign) and node.value]
        types = {name for node in assigned if "TypeVar(" in ast.unparse(node) for name in bound_by(node)}
        known = {*vars(builtins), *wanted, *types, *(name for node in imports for name in bound_by(node))}
        scalars = {name: n.value for n in assigned if isinstance(n.value, ast.Constant) for name in bound_by(n)}
        stubs = _Stubs(known, scalars)
        kept = [stubs.of(n) for n in tree.body if not _is_import(n) and not {*wanted, *types}.isdisjoint(bound_by(n))]
        offered = {entry.partition(":")[2] for entry in self.public if entry.startswith(f"{module_of(path)}:")}
        needed = {"*", *offered, *(name for node in kept for name in _loaded(node))}
        for node in imports:
            is_front = path.endswith("__init__.py") and self._is_own_import(node)
            node.names = [a for a, name in zip(node.names, bound_by(node), strict=True) if is_front or name in needed]
        lines = [ast.unparse(node) for node in imports if node.names]
        if any(getattr(n, "annotation", None) or getattr(n, "returns", None) for k in kept for n in ast.walk(k)):
            lines.insert(0, "from __future__ import annotations\n")  # They may name what the starter lacks.
        docstring = ast.unparse(ast.Module(_docstring(tree), []))
        parts = ["\n\n".join(filter(None, [docstring, "\n".join(lines).strip()])), *map(ast.unparse, kept)]
        if module_of(path) in (self.cli, f"{self.cli}.__main__") and not path.endswith("__init__.py"):
            parts.append('if __name__ == "__main__":\n    raise NotImplementedError')
        return "".join(f"{part}\n\n\n" for part in parts if part)[:-2]


class _Stubs:
    def __init__(self, known: Set[str], scalars: Mapping[str, ast.expr]) -> None:
        self._known = known
        self._scalars = scalars

    def of(self, node: ast.stmt) -> ast.stmt:
        if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            node.decorator_list = [each for each in node.decorator_list if _called(each) in _DECLARING]
        if isinstance(node, _FUNCTIONS):
            node.args.defaults = list(map(self._value, node.args.defaults))
            node.args.kw_defaults = [each and self._value(each) for each in node.args.kw_defaults]
            node.body = [*_docstring(node), ast.Raise(ast.Name("NotImplementedError", ast.Load()), None)]
        elif isinstance(node, ast.ClassDef):
            node.bases = [each for each in node.bases if _loaded(each) <= self._known]
            node.keywords = [each for each in node.keywords if _loaded(each) <= self._known]
            members = [each for each in node.body if bound_by(each) and not any(map(is_private, bound_by(each)))]
            members = [each for each in members if not _is_import(each) and bound_by(each) != ["__slots__"]]
            node.body = [*_docstring(node), *map(self.of, members)] or [ast.Pass()]
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            node.value = self._value(node.value)
        return node

    def _value(self, node: ast.expr) -> ast.expr:
        """A single value is a part of the interface. A table or a formula is an answer, and becomes `...`."""
        if isinstance(node, ast.Name) and node.id in self._scalars and node.id not in self._known:
            return self._scalars[node.id]
        if isinstance(node, ast.Tuple) and node.elts:
            parts = [self._value(each) for each in node.elts]
            return ast.Tuple(parts, ast.Load()) if len(parts) <= 2 else ast.Constant(...)
        is_single = isinstance(node, ast.Constant | ast.Name | ast.Attribute | ast.UnaryOp)
        is_declared = isinstance(node, ast.Call) and _called(node) in _DECLARING
        is_plain = is_single or is_declared or ast.unparse(node) in ("()", "[]", "{}")
        return node if is_plain and _loaded(node) <= self._known else ast.Constant(...)


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def _is_exception(node: ast.stmt) -> bool:
    bases = node.bases if isinstance(node, ast.ClassDef) else []
    return any(ast.unparse(base).endswith(("Error", "Exception", "Warning")) for base in bases)


def _types_in_signatures(node: ast.stmt) -> set[str]:
    members = node.body if isinstance(node, ast.ClassDef) else [node]
    functions = [each for each in members if isinstance(each, _FUNCTIONS) and not is_private(each.name)]
    types = [kind for each in functions for kind in (each.returns, *(a.annotation for a in each.args.args)) if kind]
    return set(re.findall(r"\w+", " ".join(map(ast.unparse, types))))


def _origin(path: str, node: ast.ImportFrom) -> str:
    package = path.removeprefix("src/").split("/")[: -node.level] if node.level else []
    return ".".join(filter(None, [*package, node.module]))


def _called(node: ast.expr) -> str:
    return ast.unparse(node.func if isinstance(node, ast.Call) else node).rpartition(".")[2]


def _loaded(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _docstring(node: ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.stmt]:
    return node.body[:1] if ast.get_docstring(node) else []


def _identifiers(data: bytes) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(data)))
    except (SyntaxError, ValueError):  # A test's data may be a broken program.
        return set()
    found = {getattr(node, key, None) for node in nodes for key in ("id", "attr")}
    found |= {node.name for node in nodes if isinstance(node, ast.alias)}
    return {name for name in found if name}
