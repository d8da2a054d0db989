"""Copying a suite's own small helpers, such as a fake clock or a key function, so that a witness stands alone."""

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import inspect
import sys
from collections.abc import Callable, Iterator
from typing import Any

from ..inject.units import first_line, read_source
from ..process.paths import module_file
from .literals import Inexpressible
from .surface import origin_of
from .terms import Term, name

_MOST_LINES = 60


class Helpers:
    def __init__(self, test_files: set[str], express: Callable[[object], Term]) -> None:
        self._files = test_files
        self._express = express
        self._copies: dict[object, Term | None] = {}

    def term_of(self, thing: Any) -> Term | None:
        """None unless it is a function or class of the suite, and all that it refers to can be written down too."""
        if inspect.isclass(thing):
            key, file = origin_of(thing), module_file(sys.modules.get(thing.__module__))
        elif inspect.isfunction(thing):
            key, file = thing.__code__, thing.__code__.co_filename  # type: ignore[assignment]
        else:
            return None
        if file in self._files and key not in self._copies:
            self._copies[key] = None  # Helpers that refer to each other are left out.
            with contextlib.suppress(Inexpressible):
                self._copies[key] = self._copy(thing, file)
        return self._copies.get(key)

    def _copy(self, thing: Any, file: str) -> Term:
        nodes = [node for node in _definitions(file).get(thing.__qualname__, ()) if _defines(node, thing)]
        if len(nodes) != 1:
            raise Inexpressible
        node = ast.parse(ast.unparse(nodes[0])).body[0]
        scope = dict(vars(sys.modules[thing.__module__])) if inspect.isclass(thing) else _scope_of(thing)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            node.decorator_list = []  # We hold the bare function.
        source = ast.unparse(node)
        if source.count("\n") > _MOST_LINES:
            raise Inexpressible
        needs: list[str] = []
        for label in _free_names(node):
            if label in scope:
                needs += self._binding(label, scope[label])
            elif not hasattr(builtins, label):
                raise Inexpressible
        if thing.__name__ == "<lambda>":
            return name(source, *dict.fromkeys(needs))
        return name(thing.__name__, *dict.fromkeys(needs), source)

    def _binding(self, label: str, value: object) -> list[str]:
        if inspect.ismodule(value):
            if module_file(value) in self._files:
                raise Inexpressible
            return [f"import {value.__name__}" + f" as {label}" * (label != value.__name__)]
        term = self._express(value)
        if term.variables:
            raise Inexpressible
        return [*term.needs] if term.text == label else [*term.needs, f"{label} = {term.text}"]


def _scope_of(function: Any) -> dict[str, Any]:
    try:
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:
        raise Inexpressible from None
    return {**function.__globals__, **dict(zip(function.__code__.co_freevars, cells, strict=True))}


def _defines(node: ast.AST, thing: Any) -> bool:
    if isinstance(node, ast.ClassDef):
        return inspect.isclass(thing)
    line = first_line(node) if isinstance(node, ast.stmt) else getattr(node, "lineno", 0)
    return inspect.isfunction(thing) and thing.__code__.co_firstlineno == line


def _free_names(definition: ast.AST) -> list[str]:
    used: dict[str, bool] = {}
    bound: set[str | None] = set()
    for node in ast.walk(definition):
        if isinstance(node, ast.Nonlocal | ast.Global):
            raise Inexpressible
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            used[node.id] = True
        else:
            bound.update(getattr(node, field, None) for field in ("id", "name", "asname"))
            if isinstance(node, ast.arg):
                bound.add(node.arg)
    return [label for label in used if label not in bound]


@functools.cache
def _definitions(file: str) -> dict[str, list[ast.AST]]:
    found: dict[str, list[ast.AST]] = {}
    for qualified_name, node in _named(ast.parse(read_source(file)), ""):
        found.setdefault(qualified_name, []).append(node)
    return found


def _named(parent: ast.AST, prefix: str) -> Iterator[tuple[str, ast.AST]]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            label = prefix + getattr(node, "name", "<lambda>")
            yield label, node
            yield from _named(node, label + ("." if isinstance(node, ast.ClassDef) else ".<locals>."))
        else:
            yield from _named(node, prefix)
