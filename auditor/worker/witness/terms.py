"""The inputs of the search: short programs, kept as trees whose text is the very code that a test will hold."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

Kind = Literal["constant", "name", "variable", "call", "keyword", "attribute", "form", "list", "tuple", "set", "dict"]
Path = tuple[int, ...]  # leads from a term to one of its parts

COLLECTIONS = ("list", "tuple", "set", "dict")
PAIR = "{}: {}"
_LONGEST_RUN = 12  # of one character or item, to be spelled out


class Term:
    """An expression or a simple statement. `needs` are the imports and definitions that must come before it."""

    __slots__ = ("kind", "label", "needs", "parts", "text", "variables")

    def __init__(self, kind: Kind, label: Any, parts: Iterable[Term] = (), needs: tuple[str, ...] = ()) -> None:
        self.kind, self.label, self.parts = kind, label, tuple(parts)
        self.variables: frozenset[int] = frozenset([label] if kind == "variable" else ())
        for part in self.parts:
            if part.needs:
                needs += tuple(need for need in part.needs if need not in needs)
            if part.variables:
                self.variables |= part.variables
        self.needs: tuple[str, ...] = needs
        self.text: str = _text(kind, label, [part.text for part in self.parts])

    @property
    def is_statement(self) -> bool:
        return self.kind == "form" and (self.label.startswith("del ") or self.label.endswith(" = {}"))

    def with_parts(self, parts: Iterable[Term]) -> Term:
        return Term(self.kind, self.label, parts)

    def walk(self, path: Path = ()) -> Iterator[tuple[Path, Term]]:
        yield path, self
        for index, part in enumerate(self.parts):
            yield from part.walk((*path, index))

    def at(self, path: Path) -> Term:
        return self.parts[path[0]].at(path[1:]) if path else self

    def replace(self, path: Path, new: Term) -> Term:
        if not path:
            return new
        parts = list(self.parts)
        parts[path[0]] = parts[path[0]].replace(path[1:], new)
        return self.with_parts(parts)

    def substitute(self, values: Mapping[int, Term]) -> Term:
        if self.variables.isdisjoint(values):
            return self
        if self.kind == "variable":
            return values[self.label]
        return self.with_parts(part.substitute(values) for part in self.parts)


class Step(NamedTuple):
    variable: int  # holds the term's value for later steps
    term: Term


Program = tuple[Step, ...]


def constant(value: object) -> Term:
    return Term("constant", value)


def name(text: str, *needs: str) -> Term:
    return Term("name", text, needs=needs)


def variable(number: int) -> Term:
    return Term("variable", number)


def call(function: Term, *arguments: Term) -> Term:
    return Term("call", None, (function, *arguments))


def keyword(label: str, value: Term) -> Term:
    return Term("keyword", label, (value,))


def attribute(owner: Term, label: str) -> Term:
    return Term("attribute", label, (owner,))


def form(template: str, *parts: Term) -> Term:
    return Term("form", template, parts)


def key_of(program: Program) -> str:
    return "\n".join(step.term.text for step in program)


def unused_variable(program: Program) -> int:
    return max((step.variable for step in program), default=-1) + 1


def with_term(program: Program, index: int, term: Term) -> Program:
    return (*program[:index], Step(program[index].variable, term), *program[index + 1 :])


def without(program: Program, index: int) -> Program:
    """Also without the steps that use what that step made."""
    gone, kept = {program[index].variable}, list(program[:index])
    for step in program[index + 1 :]:
        if gone.isdisjoint(step.term.variables):
            kept.append(step)
        else:
            gone.add(step.variable)
    return tuple(kept)


def renumbered(program: Program, first: int = 0) -> Program:
    names = {step.variable: variable(number) for number, step in enumerate(program, first)}
    return tuple(Step(number, step.term.substitute(names)) for number, step in enumerate(program, first))


def independent_parts(program: Program) -> list[Program]:
    """The groups of steps that share no object."""
    group_of: dict[int, list[Step]] = {}
    for step in program:
        joined = {id(group_of[used]): group_of[used] for used in step.term.variables}
        group = [*sorted(earlier for part in joined.values() for earlier in part), step]
        group_of.update((member.variable, group) for member in group)
    return [renumbered(tuple(group)) for group in {id(group): group for group in group_of.values()}.values()]


def _text(kind: Kind, label: Any, parts: list[str]) -> str:
    match kind:
        case "constant":
            return _constant_text(label)
        case "name":
            return str(label)
        case "variable":
            return f"_{label}"
        case "call":
            return f"{parts[0]}({', '.join(parts[1:])})"
        case "keyword":
            return f"{label}={parts[0]}"
        case "attribute":
            return f"{parts[0]}.{label}"
        case "form":
            return str(label.format(*parts))
        case "list" if len(parts) > _LONGEST_RUN and len(set(parts)) == 1 and parts[0][0] not in "[{":
            return f"[{parts[0]}] * {len(parts)}"
        case "list":
            return f"[{', '.join(parts)}]"
        case "tuple":
            return f"({', '.join(parts)}{',' * (len(parts) == 1)})"
    return "set()" if kind == "set" and not parts else f"{{{', '.join(parts)}}}"


def _constant_text(value: object) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, str | bytes) and len(value) > _LONGEST_RUN and len(set(value)) == 1:
        return f"{_constant_text(value[:1])} * {len(value)}"
    text = repr(value)
    if isinstance(value, str | bytes) and '"' not in text:  # Double quotes, as most formatters have it.
        return text.replace("'", '"')
    return text
