"""What a test's code refers to, through its helpers, fixtures, base classes and module-level values.

This never convicts a test alone: it explains what a run has shown, and picks the tests that deserve another run.
"""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import Self

from auditor.checks.outline import Definition, Function, Outlines, TestFunction
from auditor.worker.shared import last_name

_PATCHERS = {"patch", "object", "multiple", "setattr", "setitem", "dict", "stub"}
_MOCKS = {"Mock", "MagicMock", "AsyncMock", "create_autospec"}
_MOST_REMEMBERED_LETTERS = 200


@dataclass
class Usage:
    words: set[str] = field(default_factory=set)  # names, attributes and short strings
    early_words: set[str] = field(default_factory=set)  # those of them that are evaluated at import
    called: set[str] = field(default_factory=set)
    patched: set[str] = field(default_factory=set)
    references: set[tuple[str, ...]] = field(default_factory=set)  # the names that follow an import of a source
    helpers: list[tuple[str, Definition]] = field(default_factory=list)  # what the suite defines and the test uses

    def __ior__(self, other: Usage) -> Self:
        self.words |= other.words
        self.early_words |= other.early_words
        self.called |= other.called
        self.patched |= other.patched
        self.references |= other.references
        self.helpers += other.helpers
        return self


Place = tuple[str, ast.stmt]


class Usages:
    def __init__(self, outlines: Outlines) -> None:
        self._outlines = outlines
        self._own: dict[ast.stmt, tuple[Usage, list[Place]]] = {}
        self._of_group: dict[str, Usage | None] = {}

    def of(self, file: str | None, group: str) -> Usage | None:
        """None where the test is no plain function or method."""
        if group not in self._of_group:
            function = self._outlines.test_function(file, group)
            self._of_group[group] = self._gather(file, function) if file and function else None
        return self._of_group[group]

    def _gather(self, file: str, function: TestFunction) -> Usage:
        pending: list[Place] = [(function.path, function.node)]
        for path, cls in function.classes:
            pending += [(path, member) for member in cls.body if not getattr(member, "name", "").startswith("test")]
        for path in (file, *self._outlines.conftests(file)):
            definitions = self._outlines[path].definitions
            pending += [(path, node) for nodes in definitions.values() for node in nodes if _is_automatic(node)]
        usage, seen = Usage(), set()
        for _, cls in function.classes:
            usage.early_words |= {last_name(node) for mark in cls.decorator_list for node in ast.walk(mark)}
            pending += [(function.path, ast.Expr(mark)) for mark in cls.decorator_list]
        while pending:
            path, node = pending.pop()
            if node not in seen:
                seen.add(node)
                if node not in self._own:
                    self._own[node] = self._read(path, node)
                own, further = self._own[node]
                usage |= own
                pending += further
        return usage

    def _read(self, path: str, statement: ast.stmt) -> tuple[Usage, list[Place]]:
        usage, further, inner = Usage(), list[Place](), set()
        for node in ast.walk(statement):
            if isinstance(node, ast.Name | ast.Attribute):
                usage.words.add(last_name(node))
                if isinstance(node, ast.Attribute):
                    inner.add(node.value)
                    if isinstance(node.ctx, ast.Store) and last_name(node.value) != "self":
                        usage.patched.add(node.attr)
                if node not in inner:
                    self._follow(path, _chain(node), usage, further)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                usage.words.add(node.value[-_MOST_REMEMBERED_LETTERS:])
                further += self._fixtures(path, node.value)
            elif isinstance(node, ast.arg):
                further += self._fixtures(path, node.arg)
            elif isinstance(node, Definition):
                usage.helpers.append((path, node))
            elif isinstance(node, ast.Call):
                usage.called.add(last_name(node.func))
                usage.patched |= _patched_by(node)
            elif isinstance(node, ast.Assign) and last_name(getattr(node.value, "func", node)) in _MOCKS:
                usage.patched |= {last_name(t).removeprefix("mock_").removeprefix("fake_") for t in node.targets}
        early = statement.decorator_list if isinstance(statement, Definition) else [statement]
        usage.early_words = {last_name(node) for part in early for node in ast.walk(part)}
        return usage, further

    def _follow(self, path: str, chain: list[str], usage: Usage, further: list[Place], depth: int = 0) -> None:
        if not chain or depth > 8:
            return
        outline, (name, *rest) = self._outlines[path], chain
        further += [(path, node) for node in outline.definitions.get(name, ())]
        for binding in (*outline.bindings.get(name, ()), *outline.bindings.get("*", ())):
            usage.words.add(binding.name or binding.module)
            target, inner = self._outlines.resolve(binding, path) or ("", None)
            if not target and rest and not binding.name:  # A namespace package has no file of its own.
                names = (".".join([binding.module, *rest[:count]]) for count in range(1, len(rest) + 1))
                target = next(filter(None, map(self._outlines.module, names)), "")
            names_within = [name if inner == "*" else inner, *rest] if inner else rest
            if target in self._outlines.suite:
                self._follow(target, names_within, usage, further, depth + 1)
            elif target and (inner != "*" or self._outlines.lookup(target, name)):
                usage.references.add(tuple(names_within))

    def _fixtures(self, path: str, name: str) -> list[Place]:
        files = (path, *self._outlines.conftests(path))
        found = (self._outlines.lookup(file, name) for file in files if name.isidentifier())
        return [place for place in found if place and place[0] in self._outlines.suite and is_fixture(place[1])]


def is_fixture(node: ast.stmt) -> bool:
    marks = node.decorator_list if isinstance(node, Function) else ()
    return any(last_name(getattr(mark, "func", mark)).endswith("fixture") for mark in marks)


def _is_automatic(node: ast.stmt) -> bool:
    if not isinstance(node, Function):
        return False
    keywords = (word.arg for mark in node.decorator_list for word in getattr(mark, "keywords", ()))
    return "autouse" in keywords or node.name.lower().startswith(("setup_", "setupmodule", "pytest_generate_tests"))


def _chain(node: ast.expr) -> list[str]:
    """`a.b.c` as its names; empty where it does not begin with a name."""
    names = []
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    return [node.id, *reversed(names)] if isinstance(node, ast.Name) else []


def _patched_by(call: ast.Call) -> set[str]:
    name = last_name(call.func)
    if name == "create_autospec" and call.args:
        return {last_name(call.args[0])}
    if name not in _PATCHERS or (name in ("dict", "object") and isinstance(call.func, ast.Name)):
        return set()
    strings = (node.value for given in call.args[:2] for node in ast.walk(given) if isinstance(node, ast.Constant))
    targets = {text.rpartition(".")[2] for text in strings if isinstance(text, str)}
    return targets | {word.arg for word in call.keywords if word.arg and name == "multiple"}
