"""Compiling each mutant in the project's own Python: is it valid, is it a change, and when can it matter?"""

from __future__ import annotations

import ast
import functools
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any, Literal, NamedTuple

from ..protocol.orders import Edit, Lines, Vetting
from .bytecode import name_of, nested_code
from .units import SourceModule, behaviour, first_line, last_line

_UNCOMPILABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_FUNCTION_KINDS = 0x20 | 0x80 | 0x200  # generator, coroutine, asynchronous generator
_HAS_DOCSTRING = 0x4000000


def vet_all(texts: dict[str, str], edits: list[Edit]) -> dict[str, Any]:
    modules, unparsable = {}, {}
    for path, text in texts.items():
        try:
            module = SourceModule(path, text)
            module.original(module.whole())
            modules[path] = module
        except _UNCOMPILABLE as error:
            unparsable[path] = (getattr(error, "lineno", None), getattr(error, "msg", str(error)))
    results = [_vet(modules[edit["file"]], edit) if edit["file"] in modules else "invalid" for edit in edits]
    return {"results": results, "unparsable": unparsable}


def _vet(module: SourceModule, edit: Edit) -> Vetting | Literal["same", "invalid"]:
    unit = module.unit(edit)
    try:
        module.original(unit)
    except _UNCOMPILABLE:
        unit = module.whole()
    before, old_warnings = module.original(unit)
    try:
        after, new_warnings = module.compile(unit, edit)
    except _UNCOMPILABLE:
        return "invalid"
    # The project may turn a SyntaxWarning into an error, and then the import fails.
    warns = new_warnings > old_warnings
    if not warns and behaviour(after) == _original_behaviour(before):
        return "same"
    lines = module.lines_of(edit)
    reach = _statement_lines(module, lines)
    old, new = _scopes(before), _scopes(after)
    common = old.keys() & new.keys()
    # These show without a line being run: calling a generator runs none, and neither does reading a docstring.
    needs_import = warns or any(old[name].outside != new[name].outside for name in common)
    if any(old[name].own - new[name].own & new[name].looked_up or new[name].own - old[name].own for name in common):
        reach, needs_import = unit[-1], True  # A name moved between scopes, which changes lines far from the edit.
    return {"reach": reach, "unit": unit, "needs_import": needs_import}


@functools.lru_cache(maxsize=8)
def _cached_behaviour(identity: int, code: CodeType) -> tuple[object, ...]:
    return behaviour(code)


def _original_behaviour(code: CodeType) -> tuple[object, ...]:
    return _cached_behaviour(id(code), code)


class _Scope(NamedTuple):
    outside: object  # what can be seen of the function without calling it: its kind and its docstring
    own: set[str]
    looked_up: set[str]


def _scopes(code: CodeType) -> dict[tuple[str, int], _Scope]:
    """For each named function."""
    scopes: dict[tuple[str, int], _Scope] = {}
    for inner in nested_code(code):
        if not inner.co_name.startswith("<"):
            nth = sum(name == name_of(inner) for name, _ in scopes)
            names = {*inner.co_freevars, *(name for part in (inner, *nested_code(inner)) for name in part.co_names)}
            outside = inner.co_flags & _FUNCTION_KINDS, _docstring(inner)
            scopes[name_of(inner), nth] = _Scope(outside, {*inner.co_varnames, *inner.co_cellvars}, names)
    return scopes


def _docstring(code: CodeType) -> str | None:
    may_have_one = code.co_flags & _HAS_DOCSTRING if sys.version_info >= (3, 14) else code.co_consts
    return code.co_consts[0] if may_have_one and type(code.co_consts[0]) is str else None


@functools.lru_cache(maxsize=8)
def _statement_lines(module: SourceModule, lines: Lines) -> Lines:
    """Widen to whole statements, since Python reports only some lines of one that has several."""
    touched = [lines, *(span for line in range(lines[0], lines[1] + 1) for span in _headers(module).get(line, ()))]
    return min(span[0] for span in touched), max(span[1] for span in touched)


@functools.cache
def _headers(module: SourceModule) -> dict[int, list[Lines]]:
    by_line: dict[int, list[Lines]] = {}
    for span in _find_headers(module.tree):
        for line in range(span[0], span[1] + 1):
            by_line.setdefault(line, []).append(span)
    return by_line


def _find_headers(tree: ast.Module) -> Iterator[Lines]:
    """The lines of each simple statement, and of each compound one up to its body."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Match):
            yield node.lineno, last_line(node.subject)
        elif isinstance(node, ast.match_case):
            yield node.pattern.lineno, last_line(node.guard or node.pattern)
        elif isinstance(node, ast.stmt | ast.ExceptHandler):
            start = first_line(node) if isinstance(node, ast.stmt) else node.lineno
            if not (body := getattr(node, "body", None)):
                yield start, last_line(node)
                continue
            parts = (part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.stmt | ast.ExceptHandler))
            ends = (getattr(inner, "end_lineno", 0) for part in parts for inner in ast.walk(part))
            yield start, max(node.lineno, first_line(body[0]) - 1, *ends)
