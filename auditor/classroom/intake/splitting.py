"""One file with code and tests, as a module and a test file in which each line keeps its number."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from auditor.classroom.intake.draft import parse, parsed
from auditor.classroom.intake.imports import rename_modules
from auditor.classroom.intake.notebooks import CELL_MARK
from auditor.classroom.intake.roles import Roles
from auditor.classroom.intake.statements import Statement, asserts, is_main_block, statements_of
from auditor.core import InputError

APART = "Put the code and the tests in separate .py files."

_INDENT = "    "
_CODING = re.compile(r"\A((?:.*\n)?)[ \t]*#.*coding[:=].*")


@dataclass(frozen=True)
class Split:
    code: str  # empty where it defines nothing but tests and their helpers
    tests: str  # empty where it has none


def split(name: str, text: str, module: str, public: Set[str] | None) -> Split:
    """`public` are the names that the task asks of this file: none if the code is elsewhere, None without a task."""
    lines = _without_main_block(_CODING.sub(r"\1", re.sub(r"\r\n?", "\n", text)).split("\n"))
    tree = parsed("\n".join(lines))
    roles = Roles(statements_of(tree), public)
    if doubt := roles.doubt():
        raise InputError(f"The code and the tests in {name} cannot be told apart: {doubt}.", APART)
    code = _only(lines, roles.code) if any(each.is_definition for each in roles.code) else []
    if not roles.has_tests:
        return Split(_joined(code), "")
    tests = _only(lines, [*roles.tests, *(each for group in roles.checks for each in group)])
    _tell_apart(tests, roles.tests, lines)
    if code:
        homes = [each for each in roles.code if each not in roles.tests and not _is_docstring(each)]
        futures = [each.end for each in roles.tests if "__future__" in lines[each.start]]
        place = next(each.start for each in homes if each.start >= max(futures, default=0))
        tests[place] = f"from {module} import {', '.join(sorted(roles.shared))}" if roles.shared else ""
        _hoist(tests, place, roles)
    mended = _joined(_wrap(tests, roles.checks, tree, lines))
    try:
        compile(tests_tree := parse(mended), name, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise InputError(f"The tests in {name} cannot run on their own: {error.msg}.", APART) from None
    return Split(_joined(code), rename_modules(mended, tests_tree, "", {"__main__": module}, has_moved=False))


def _without_main_block(lines: list[str]) -> list[str]:
    """Assertions under `if __name__ == "__main__":` count like those outside it."""
    tree = parsed("\n".join(lines))
    in_strings = _in_strings(tree)
    helpers = {each for one in statements_of(tree) if one.asserts and not one.returns for each in one.binds}
    for node in tree.body:
        if not (isinstance(node, ast.If) and is_main_block(node)) or node.orelse or node.body[0].lineno == node.lineno:
            continue
        if asserts(node) or any(isinstance(each, ast.Name) and each.id in helpers for each in ast.walk(node)):
            indent = lines[node.body[0].lineno - 1][: node.body[0].col_offset]
            lines[node.lineno - 1] = ""
            for place in set(range(node.lineno, node.end_lineno or 0)) - in_strings:
                lines[place] = lines[place].removeprefix(indent)
    return lines


def _only(lines: Sequence[str], statements: Iterable[Statement]) -> list[str]:
    """The statements with the comments above them, and empty lines for the rest."""
    kept = [""] * len(lines)
    for statement in statements:
        start = statement.start
        while start and lines[start - 1].startswith("#") and '"""' not in lines[start - 1]:
            start -= 1
        kept[start : statement.end] = lines[start : statement.end]
    return kept


def _tell_apart(tests: list[str], statements: Sequence[Statement], lines: Sequence[str]) -> None:
    """ipytest runs each cell by itself, so two cells may well use one name for different tests."""
    seen: dict[str, tuple[str, str]] = {}
    for statement in (each for each in statements if each.is_test):
        [name], node, cell = statement.binds, statement.nodes[0], _cell_of(statement, lines)
        first_cell, first_shape = seen.setdefault(name, (cell, ast.dump(node)))
        if cell != first_cell and ast.dump(node) == first_shape:
            tests[statement.start : statement.end] = [""] * (statement.end - statement.start)
        elif cell != first_cell:
            tests[node.lineno - 1] = re.sub(rf"\b{name}\b", f"{name}_cell_{cell}", tests[node.lineno - 1], count=1)


def _hoist(tests: list[str], place: int, roles: Roles) -> None:
    """The import of the code must not land inside a run of statements that becomes a function."""
    for group in roles.checks:
        if group[0].start < place < group[-1].end:
            tests[group[0].start - 1 if group[0].start else -1] += f"\n{tests[place]}"
            tests[place] = ""


def _wrap(tests: list[str], groups: Sequence[Sequence[Statement]], tree: ast.Module, lines: Sequence[str]) -> list[str]:
    """Each run of top-level statements that ends in an assertion becomes a test."""
    in_strings = _in_strings(tree)
    for group in groups:
        start, end, cell = group[0].start, group[-1].end, _cell_of(group[-1], lines)
        marks = [place for place in range(end) if CELL_MARK.match(lines[place])]
        name = f"cell_{cell}_line_{group[-1].start - marks[-1]}" if cell else f"line_{group[-1].start + 1}"
        header = f"def test_{name}():"
        if len(group) == 1 and isinstance(group[0].nodes[0], ast.Assert | ast.Expr):
            tests[start] = f"{header} {tests[start]}"
            continue
        for place in set(range(start, end)) - in_strings:
            tests[place] = _INDENT + tests[place] if tests[place] else ""
        if start and tests[start - 1].strip()[:1] in ("", "#") and "\n" not in tests[start - 1]:
            tests[start - 1] = f"{header}  {tests[start - 1]}".rstrip()
        else:
            tests[start] = f"{header}\n{tests[start]}"
    return tests


def _joined(lines: Sequence[str]) -> str:
    """Where a line had to be added, the next empty one between two definitions makes up for it."""
    kept: list[str] = []
    for place, line in enumerate(lines):
        if line or len(kept) <= place or not _is_complete(kept):
            kept += line.split("\n")
    return "\n".join(kept).rstrip() + "\n" if any(kept) else ""


def _is_complete(lines: Sequence[str]) -> bool:
    return bool(parsed("\n".join(lines)).body)


def _cell_of(statement: Statement, lines: Sequence[str]) -> str:
    return next((mark[1] for line in reversed(lines[: statement.start]) if (mark := CELL_MARK.match(line))), "")


def _is_docstring(statement: Statement) -> bool:
    return isinstance(node := statement.nodes[0], ast.Expr) and isinstance(node.value, ast.Constant)


def _in_strings(tree: ast.Module) -> set[int]:
    """The lines that start inside a string, and whose indentation is therefore part of it."""
    strings = (node for node in ast.walk(tree) if isinstance(node, ast.Constant | ast.JoinedStr))
    return {place for node in strings for place in range(node.lineno, node.end_lineno or 0)}
