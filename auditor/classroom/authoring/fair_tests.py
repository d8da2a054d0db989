"""Cutting out of the instructor's tests what a right solution of another design could not pass."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Sequence, Set

from auditor.classroom.authoring.starter import bound_by, is_private
from auditor.classroom.packets.model import Files, module_of

Function = ast.FunctionDef | ast.AsyncFunctionDef


def without_private(model: Files, reference: Files) -> tuple[Files, dict[str, str]]:
    """The suite without all that leads to a private name of the reference.

    Also what was cut, whole or in part, as "path::name", each with that name.
    """
    private = {name for data in reference.values() for name in _defined(ast.parse(data))}
    private.update(part for path in reference for part in module_of(path).split("."))
    private = {name for name in private if is_private(name) and name != "_"}
    packages = {module_of(path).partition(".")[0] for path in reference}
    files = dict(model)
    cut: dict[str, str] = {}
    shared: dict[str, str] = {}  # the fixtures and helpers that are gone
    for path in sorted(model, key=lambda path: (b"def test" in model[path], path.endswith("conftest.py"))):
        if tree := _parse(path, model[path]):
            pruning = _Pruning(private, packages, dict(shared))
            pruning.prune(tree.body, f"{path}::")
            files[path] = _rewrite(model[path], tree, pruning.gone, pruning.imports)
            cut |= pruning.cut
            if b"def test" not in model[path]:
                shared |= pruning.tainted
    return files, cut


def without_tests(model: Files, tests: Iterable[str]) -> Files:
    files = dict(model)
    for test in tests:
        path, *names = test.split("::")
        tree = ast.parse(files[path])
        if node := find_definition(tree, names):
            files[path] = _rewrite(files[path], tree, [node])
        elif len(names) > 1 and find_definition(tree, names[:-1]):  # It is inherited.
            files[path] += f"\n{'.'.join(names)} = None\n".encode()
    return files


def find_definition(tree: ast.Module, names: Sequence[str]) -> Function | ast.ClassDef | None:
    body, found = tree.body, None
    for name in names:
        found = next((n for n in reversed(body) if isinstance(n, Function | ast.ClassDef) and n.name == name), None)
        body = found.body if found else []
    return found


class _Pruning:
    def __init__(self, private: Set[str], packages: Set[str], tainted: dict[str, str]) -> None:
        self._private = private
        self._packages = packages
        self.tainted = tainted  # names of the suite, each with the private name that it leads to
        self.gone: list[ast.stmt] = []
        self.imports: list[ast.stmt] = []  # those that have lost some of their names
        self.cut: dict[str, str] = {}

    def prune(self, body: Sequence[ast.stmt], prefix: str) -> None:
        count = -1
        while count != len(self.tainted):  # A function may use one that is defined below it.
            count = len(self.tainted)
            for node in body:
                if node not in self.gone:
                    self._prune(node, prefix)

    def _prune(self, node: ast.stmt, prefix: str) -> None:
        if isinstance(node, ast.Import | ast.ImportFrom):
            self._prune_import(node)
        elif isinstance(node, ast.ClassDef) and not self._cause(*node.bases, *node.decorator_list):
            self.prune(node.body, f"{prefix}{node.name}::")
        elif cause := self._cause(node):
            self.cut |= {prefix + name: cause for name in bound_by(node)}
            if isinstance(node, Function) and (lines := self._spare_assertions(node)):
                self.gone += [line for line in lines if line not in self.gone]
            else:
                self.gone.append(node)
                self.tainted |= dict.fromkeys(bound_by(node), cause)

    def _spare_assertions(self, function: Function) -> list[ast.stmt]:
        """Where a test only adds a look inside to what it asserts anyway, the rest of it is fair."""
        spare = [node for node in function.body if self._cause(node)]
        is_enough = any(_is_assertion(node) for node in function.body if node not in spare)
        is_clean = not self._cause(function.args, *function.decorator_list)
        return spare if is_enough and is_clean and all(map(_is_assertion, spare)) else []

    def _prune_import(self, node: ast.Import | ast.ImportFrom) -> None:
        kept = []
        for alias, bound in zip(node.names, bound_by(node), strict=True):
            if cause := self._cause_of_import(node, alias):
                self.tainted |= {} if bound in self._packages else {bound: cause}
            else:
                kept.append(alias)
        if kept != node.names:
            node.names = kept
            (self.imports if kept else self.gone).append(node)

    def _cause_of_import(self, node: ast.Import | ast.ImportFrom, alias: ast.alias) -> str | None:
        parts = f"{getattr(node, 'module', None) or ''}.{alias.name}".strip(".").split(".")
        if parts[0] in self._packages or (isinstance(node, ast.ImportFrom) and node.level):
            return next((part for part in parts if part in self._private), self.tainted.get(alias.name))
        return self.tainted.get(alias.name)

    def _cause(self, *nodes: ast.AST) -> str | None:
        return next((cause for node in nodes for each in ast.walk(node) for cause in self._causes(each) if cause), None)

    def _causes(self, node: ast.AST) -> Iterator[str | None]:
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (self._cause_of_import(node, alias) for alias in node.names)
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) in ("self", "cls"):
            yield self.tainted.get(node.attr)
        elif isinstance(node, ast.Attribute) and node.attr in self._private:
            yield node.attr
        elif isinstance(node, ast.Name | ast.arg):
            yield self.tainted.get(node.id if isinstance(node, ast.Name) else node.arg)
        elif isinstance(node, ast.Call) and re.search(r"attr$|patch(\.\w+)?$|import_module$", ast.unparse(node.func)):
            texts = (str(each.value) for each in node.args[:2] if isinstance(each, ast.Constant))
            yield from (part for text in texts for part in text.split(".") if part in self._private)


def _is_assertion(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assert) or ast.unparse(node).startswith("self.assert")


def _defined(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt):
            yield from bound_by(node)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr
        if isinstance(node, ast.ClassDef):  # `self.__items` is `_Stack__items` outside
            inner = (each.attr for each in ast.walk(node) if isinstance(each, ast.Attribute))
            yield from (f"_{node.name}{name}" for name in inner if name.startswith("__"))


def _parse(path: str, data: bytes) -> ast.Module | None:
    try:
        return ast.parse(data) if path.endswith(".py") else None
    except (SyntaxError, ValueError):  # A test's data may be a broken program.
        return None


def _rewrite(data: bytes, tree: ast.Module, gone: Sequence[ast.stmt], changed: Sequence[ast.stmt] = ()) -> bytes:
    """By lines, so that the rest stays as its author wrote it."""
    classes = (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    texts = dict.fromkeys(gone, "") | {node: ast.unparse(node) for node in changed if node not in gone}
    texts |= {node.body[0]: "pass" for node in classes if set(node.body) <= set(gone)}
    lines = data.splitlines(keepends=True)
    for node, text in texts.items():
        start = min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))) - 1
        end = node.end_lineno or node.lineno
        while not text and isinstance(node, Function | ast.ClassDef) and end < len(lines) and not lines[end].strip():
            end += 1
        first = lines[start][: node.col_offset] + f"{text}\n".encode() if text else b""
        lines[start:end] = [first, *[b""] * (end - start - 1)]
    return b"".join(lines).rstrip() + b"\n" if texts else data
