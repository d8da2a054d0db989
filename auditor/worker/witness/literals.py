"""Writing a value as code."""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from .terms import PAIR, Kind, Term, call, constant, form, keyword, name

SCALARS = (type(None), bool, int, float, complex, str, bytes)
PATH = name("Path", "from pathlib import Path")

_SEQUENCES: dict[type, Kind] = {list: "list", tuple: "tuple", set: "set"}
_MOST_ITEMS = 60
_LONGEST_TEXT = 600
_DEEPEST = 6


class Inexpressible(Exception):
    """No short piece of code makes this value."""


def literal(value: Any, other: Callable[[Any], Term | None] = lambda _: None, depth: int = 0) -> Term:
    """`other` is asked about everything but scalars and the built-in collections."""
    kind = type(value)
    if kind in SCALARS:
        if (kind in (str, bytes) and len(value) > _LONGEST_TEXT) or (kind is int and value.bit_length() > 256):
            raise Inexpressible
        return constant(value)
    if kind in (list, tuple, set, frozenset, dict):
        if depth > _DEEPEST or len(value) > _MOST_ITEMS:
            raise Inexpressible
        if kind is dict:
            pairs = ([literal(part, other, depth + 1) for part in pair] for pair in value.items())
            return Term("dict", None, (form(PAIR, *pair) for pair in pairs))
        parts = [literal(item, other, depth + 1) for item in value]
        if kind in (set, frozenset):
            parts.sort(key=lambda part: part.text)
        term = Term(_SEQUENCES.get(kind, "set"), None, parts)
        return call(name("frozenset"), term) if kind is frozenset else term
    if found := other(value):
        return found
    if issubclass(kind, PurePath) and not value.is_absolute():
        return call(PATH, constant(value.as_posix()))
    return _from_repr(value)


def literal_or_none(value: object) -> Term | None:
    try:
        return literal(value)
    except Inexpressible:
        return None


def library_name(thing: Any) -> Term | None:
    """A class or function of the standard library, by the name under which people import it."""
    label, home = getattr(thing, "__qualname__", None), getattr(thing, "__module__", None)
    if not isinstance(label, str) or not isinstance(home, str):
        return None
    for module in (home.lstrip("_"), home):
        if module.split(".")[0] in sys.stdlib_module_names and getattr(sys.modules.get(module), label, None) is thing:
            return name(label) if module == "builtins" else name(f"{module}.{label}", f"import {module}")
    return None


def _from_repr(value: object) -> Term:
    """Dates, decimals, ranges and the like, whose repr is a call with literal arguments."""
    maker = library_name(type(value))
    if not maker:
        raise Inexpressible
    try:
        node = ast.parse(repr(value), mode="eval").body
        if not isinstance(node, ast.Call):
            raise Inexpressible
        arguments = [ast.literal_eval(argument) for argument in node.args]
        keywords = {str(item.arg): ast.literal_eval(item.value) for item in node.keywords}
        if type(value)(*arguments, **keywords) != value:
            raise Inexpressible
    except Exception:
        raise Inexpressible from None
    return call(maker, *map(literal, arguments), *(keyword(label, literal(item)) for label, item in keywords.items()))
