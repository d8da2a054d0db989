"""Copies of the source files in which the subject's results pass through the worker's tap."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from auditor.checks.outline import Binding, Function, Outlines, first_line, statements
from auditor.execution import BOOT_SCRIPT
from auditor.worker.shared import PRIVATE_NAME

# It must also work in a child process, where nothing of ours is loaded.
_WRAP = (
    f"(__import__('sys').modules.get('{PRIVATE_NAME}.checks.tap')"
    f" or __import__('runpy').run_path({str(BOOT_SCRIPT)!a})['load']('checks.tap')).TAP.wrap"
)
# Python itself depends on what these return or raise.
_UNTAPPED = {"__init__", "__new__", "__del__", "__post_init__", "__init_subclass__", "__set_name__", "__hash__"}
_UNTAPPED |= {"__getattr__", "__getattribute__", "__setattr__", "__delattr__", "__class_getitem__", "__dir__"}
_UNTAPPED |= {"__enter__", "__exit__", "__aenter__", "__aexit__", "__get__", "__next__", "__anext__"}


@dataclass
class Subject:
    """The definitions behind some dotted names."""

    names: set[str] = field(default_factory=set)
    functions: set[Function] = field(default_factory=set)
    assignments: list[tuple[str, ast.stmt, str]] = field(default_factory=list)  # file, statement, name


def find_subject(outlines: Outlines, dotted_names: Sequence[str]) -> Subject:
    subject = Subject()
    for dotted in dotted_names:
        names = dotted.replace(":", ".").split(".")
        subject.names.add(names[-1])
        for count in range(len(names), 0, -1):
            if path := outlines.module(".".join(names[:count])):
                for name in names[count : count + 1] or [n for n in outlines[path].definitions if n[0] != "_"]:
                    _add(subject, outlines, path, name, names[count + 1 :])
                break
    return subject


def _add(subject: Subject, outlines: Outlines, path: str, name: str, within: list[str], depth: int = 0) -> None:
    outline = outlines[path]
    if path not in outlines.sources or depth > 8:
        return
    for statement in outline.definitions.get(name, ()):
        if isinstance(statement, Function):
            subject.functions.add(statement)
        elif isinstance(statement, ast.ClassDef):
            members = (member for _, cls in outlines.lineage(path, statement) for member in _methods(cls.body))
            subject.functions.update(member for member in members if within in ([], [member.name]))
        elif isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value and not within:
            subject.assignments.append((path, statement, name))
            if isinstance(statement.value, ast.Name):
                _add(subject, outlines, path, statement.value.id, within, depth + 1)
    bindings: list[Binding] = [*outline.bindings.get(name, ()), *outline.bindings.get("*", ())]
    for target, inner in filter(None, (outlines.resolve(binding, path) for binding in bindings)):
        if inner:
            _add(subject, outlines, target, name if inner == "*" else inner, within, depth + 1)


def tapped_files(outlines: Outlines, subject: Subject) -> dict[str, bytes]:
    files = {}
    for path, outline in outlines.sources.items():
        source = outline.source
        starts, insertions = [*source.line_starts, len(source.text)], defaultdict(list)
        for function in _methods(outline.body):
            if function in subject.functions and function.name not in _UNTAPPED:
                # Outside its decorators, so that a cache keeps true values; and inside, where they hide the function.
                for line in {first_line(function), function.lineno}:
                    start = starts[line - 1]
                    indent = source.text[start : start + function.col_offset]
                    insertions[start].append(f"{indent}@{_WRAP}\n")
        for _, statement, name in (entry for entry in subject.assignments if entry[0] == path):
            start, end = starts[statement.lineno - 1], starts[statement.end_lineno or 0]
            indent = source.text[start : start + statement.col_offset]
            if not indent.strip():
                insertions[end].insert(0, f"\n{indent}{name} = {_WRAP}_value({name})\n")
        if insertions:
            files[path] = _inserted(source.text, insertions.items()).encode(source.encoding)
    return files


def _methods(block: list[ast.stmt]) -> Iterator[Function]:
    """The functions of a module or class, and of the classes within it."""
    for statement in statements(block, into_definitions=False):
        if isinstance(statement, Function):
            yield statement
        elif isinstance(statement, ast.ClassDef):
            yield from _methods(statement.body)


def _inserted(text: str, insertions: Iterable[tuple[int, list[str]]]) -> str:
    for offset, lines in sorted(insertions, reverse=True):
        text = text[:offset] + "".join(lines) + text[offset:]
    return text
