"""Leaving out the methods of a copied helper class that a witness has no use for."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Iterator

from .terms import Program, Step, Term, key_of, name
from .worlds import bound_by

_WORD = re.compile(r"\w+")


def with_leaner_helpers(program: Program) -> Iterator[Program]:
    """One class at a time, since the code under test may call a method that the program never names."""
    needs = dict.fromkeys(need for step in program for need in step.term.needs)
    for need in needs:
        if need.startswith("class "):
            named = _WORD.findall(key_of(program))
            if (lean := _pruned(need, frozenset(named))) != need:
                yield tuple(Step(made, _with_definition(term, need, lean)) for made, term in program)


@functools.cache
def _pruned(definition: str, named: frozenset[str]) -> str:
    holder = ast.parse(definition).body[0]
    assert isinstance(holder, ast.ClassDef)
    kept: list[ast.stmt] = []
    while more := [member for member in holder.body if member not in kept and _is_needed(member, named)]:
        kept += more
        named |= {word for member in more for word in _WORD.findall(ast.unparse(member))}
    holder.body = [member for member in holder.body if member in kept] or [ast.Pass()]
    return ast.unparse(holder)


def _is_needed(member: ast.stmt, named: frozenset[str]) -> bool:
    label = getattr(member, "name", None)
    if isinstance(member, ast.Assign) and isinstance(member.value, ast.Call):  # a method, decorated by hand
        label = ast.unparse(member.targets[0])
    return label is None or label in named or label.endswith("__")


def _with_definition(term: Term, old: str, new: str) -> Term:
    if old not in term.needs:
        return term
    if term.kind != "name":
        return term.with_parts(_with_definition(part, old, new) for part in term.parts)
    kept, named = [], set(_WORD.findall(term.text))
    for need in reversed([new if need == old else need for need in term.needs]):
        if not named.isdisjoint(bound_by(need)):
            kept.append(need)
            named.update(_WORD.findall(need))
    return name(term.text, *reversed(kept))
