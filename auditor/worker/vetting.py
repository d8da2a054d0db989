"""Compiling each mutant in the project's own Python: is it valid, is it a change, and when can it matter?"""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterator
from types import CodeType
from typing import Any

from .defaults import changed_default
from .protocol import Edit, Lines, Vetting
from .tables import Table, table_changed_by, tables_of
from .units import SourceModule, behaviour, first_line, last_line, nested_code

_UNCOMPILABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_FUNCTION_KINDS = 0x20 | 0x80 | 0x200  # generator, coroutine, asynchronous generator


def vet_all(texts: dict[str, str], edits: list[Edit]) -> dict[str, Any]:
    modules, unparsable = {}, {}
    for path, text in texts.items():
        try:
            module = SourceModule(path, text)
            module.original(module.whole())
            modules[path] = module
        except _UNCOMPILABLE as error:
            unparsable[path] = (getattr(error, "lineno", None), getattr(error, "msg", str(error)))
    invalid: Vetting = {"state": "invalid"}
    results = [_vet(modules[edit["file"]], edit) if edit["file"] in modules else invalid for edit in edits]
    return {"results": results, "unparsable": unparsable}


def _vet(module: SourceModule, edit: Edit) -> Vetting:
    vetting = _compare(module, edit)
    if vetting["state"] == "ok" and (name := _assignments(module).get(vetting["reach"][0])):
        vetting["binds"] = name
    return vetting


def _compare(module: SourceModule, edit: Edit) -> Vetting:
    unit = module.unit(edit)
    try:
        module.original(unit)
    except _UNCOMPILABLE:
        unit = module.whole()
    before, old_warnings = module.original(unit)
    try:
        after, new_warnings = module.compile(unit, edit)
    except _UNCOMPILABLE:
        return {"state": "invalid"}
    # The project may turn a SyntaxWarning into an error, and then the import fails.
    warns = new_warnings > old_warnings
    if not warns and behaviour(after) == _original_behaviour(before):
        return {"state": "same"}
    lines = module.lines_of(edit)
    reach = _statement_lines(module, lines)
    old, new = _scopes(before), _scopes(after)
    common = old.keys() & new.keys()
    if warns or any(old[name][0] != new[name][0] for name in common):
        # Calling a generator runs none of its lines, so coverage cannot say who would notice that it is one no more.
        return {"state": "ok", "reach": reach, "needs_import": True}
    if any(old[name][1] - new[name][1] & new[name][2] or new[name][1] - old[name][1] for name in common):
        reach = unit[-1][0], unit[-1][1]  # A name moved between scopes, which changes lines far from the edit.
        return {"state": "ok", "reach": reach, "needs_import": True}
    if table := table_changed_by(module, _tables(module), edit):
        return {"state": "ok", "reach": reach, "table": table.names}
    if constant := module.changed_constant(edit):
        return {"state": "ok", "reach": reach, "constant": constant[0]}
    if default := changed_default(module, edit):
        return {"state": "ok", "reach": reach, "default": (default.line, *default.body)}
    if module.call_statement(edit):
        return {"state": "ok", "reach": reach, "may_redo": True}
    return {"state": "ok", "reach": reach}


@functools.lru_cache(maxsize=8)
def _cached_behaviour(identity: int, code: CodeType) -> tuple[object, ...]:
    return behaviour(code)


def _original_behaviour(code: CodeType) -> tuple[object, ...]:
    return _cached_behaviour(id(code), code)


def _scopes(code: CodeType) -> dict[tuple[str, int], tuple[int, set[str], set[str]]]:
    """For each named function: its kind, its own variables, and the names that it looks up elsewhere."""
    scopes: dict[tuple[str, int], tuple[int, set[str], set[str]]] = {}
    for inner in nested_code(code):
        if not inner.co_name.startswith("<"):
            nth = sum(name == inner.co_qualname for name, _ in scopes)
            outside = {*inner.co_freevars, *(name for part in (inner, *nested_code(inner)) for name in part.co_names)}
            own = {*inner.co_varnames, *inner.co_cellvars}
            scopes[inner.co_qualname, nth] = inner.co_flags & _FUNCTION_KINDS, own, outside
    return scopes


@functools.lru_cache(maxsize=8)
def _statement_lines(module: SourceModule, lines: Lines) -> Lines:
    """Widen to whole statements, since Python reports only some lines of one that has several."""
    touched = [lines, *(span for span in _headers(module) if span[0] <= lines[1] and span[1] >= lines[0])]
    return min(span[0] for span in touched), max(span[1] for span in touched)


@functools.cache
def _assignments(module: SourceModule) -> dict[int, str]:
    """By line, the names that are assigned to outside functions."""
    names, nodes = {}, list[ast.AST](module.tree.body)
    for node in nodes:
        match node:
            case ast.Assign(targets=[ast.Name() as target, *_]) | ast.AnnAssign(target=ast.Name() as target):
                names[node.lineno] = target.id
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.expr():
                pass
            case _:
                nodes += ast.iter_child_nodes(node)
    return names


@functools.cache
def _tables(module: SourceModule) -> list[Table]:
    return tables_of(module.tree)


@functools.cache
def _headers(module: SourceModule) -> list[Lines]:
    return list(_find_headers(module.tree))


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
