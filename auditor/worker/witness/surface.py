"""The public API: what can be imported by name, and what it takes."""

from __future__ import annotations

import contextlib
import enum
import importlib
import inspect
import typing
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from .guard import time_limit
from .literals import literal_or_none
from .terms import Term, attribute, name

_IMPORT_SECONDS = 20


@dataclass(frozen=True)
class Parameter:
    name: str
    is_required: bool = True
    by_position: bool = True
    by_keyword: bool = True
    hint: Any = None
    default: Term | None = None


@dataclass(frozen=True)
class Signature:
    parameters: tuple[Parameter, ...] = ()
    takes_more: bool = False  # *args
    takes_keywords: bool = False  # **kwargs

    def takes(self, arguments: Sequence[Term]) -> bool:
        named = {argument.label for argument in arguments if argument.kind == "keyword"}
        count = len(arguments) - len(named)
        rest = self.parameters[count:]
        has_room = self.takes_more or count <= sum(parameter.by_position for parameter in self.parameters)
        knows_names = self.takes_keywords or named <= {parameter.name for parameter in rest if parameter.by_keyword}
        return has_room and knows_names and all(item.name in named or not item.is_required for item in rest)


@dataclass(frozen=True)
class Entrance:
    """A function, a class, or a method that needs no instance."""

    term: Term
    signature: Signature
    names: frozenset[str]  # its own, and for a class those of its ancestors


class Surface:
    """Imports the modules. Holds their objects, so as to know them again."""

    def __init__(self, module_names: Iterable[str]) -> None:
        self.entrances: list[Entrance] = []
        self.values: list[Term] = []  # constants, and the members of enumerations
        self.modules: list[ModuleType] = []
        self._by_identity: dict[int, tuple[object, Term]] = {}
        self._by_origin: dict[tuple[str, str], Term] = {}
        module_names = sorted(module_names, key=lambda label: (label.count("."), label))
        self.programs = [label.removesuffix(".__main__") for label in module_names if label.endswith(".__main__")]
        # A package may export what one of its audited modules defines.
        packages = [label.rsplit(".", cut)[0] for label in module_names for cut in range(label.count("."), -1, -1)]
        tops = {label.partition(".")[0] for label in module_names}
        for label in dict.fromkeys(packages):
            if not label.endswith("__main__") and (module := _imported(label)):
                self.modules.append(module)
                if not any(part.startswith("_") for part in label.split(".")[1:]):
                    self._add_module(module, label, tops)

    def term_of(self, thing: object) -> Term | None:
        if known := self._by_identity.get(id(thing)):
            return known[1]
        if isinstance(thing, enum.Enum) and (owner := self.term_of(type(thing))) and str(thing.name).isidentifier():
            return attribute(owner, thing.name)
        is_named = inspect.isclass(thing) or inspect.isfunction(thing)
        return self._by_origin.get(origin_of(thing)) if is_named else None  # Its module was imported once more.

    def _add_module(self, module: ModuleType, label: str, tops: set[str]) -> None:
        exported = vars(module).get("__all__") or ()
        for member, thing in list(vars(module).items()):
            if member.startswith("_") or inspect.ismodule(thing) or id(thing) in self._by_identity:
                continue
            is_foreign = origin_of(thing)[0].partition(".")[0] not in tops and hasattr(thing, "__name__")
            if is_foreign and member not in exported:
                continue
            term = name(member, f"from {label} import {member}")
            if callable(thing):
                self._add_callable(thing, term)
            elif origin_of(type(thing))[0] != "__future__":
                self.values.append(term)
                if origin_of(type(thing))[0].partition(".")[0] in tops:
                    self._by_identity[id(thing)] = thing, term

    def _add_callable(self, thing: Any, term: Term) -> None:
        self._by_identity[id(thing)] = thing, term
        self._by_origin.setdefault(origin_of(thing), term)
        if not inspect.isclass(thing):
            self.entrances.append(Entrance(term, signature_of(thing), frozenset([term.text])))
            return
        if issubclass(thing, enum.Enum):
            self.values += (attribute(term, label) for label in thing.__members__)
        else:
            self.entrances.append(Entrance(term, signature_of(thing), ancestors_of(thing)))
        for label in dir(thing):
            member = inspect.getattr_static(thing, label, None)
            if not label.startswith("_") and isinstance(member, classmethod | staticmethod):
                signature = signature_of(getattr(thing, label))
                self.entrances.append(Entrance(attribute(term, label), signature, frozenset([label])))


def origin_of(thing: object) -> tuple[str, str]:
    try:
        return str(getattr(thing, "__module__", "")), str(getattr(thing, "__qualname__", ""))
    except Exception:  # A lazy proxy, with nothing behind it yet.
        return "", ""


def ancestors_of(kind: type) -> frozenset[str]:
    return frozenset(ancestor.__name__ for ancestor in kind.__mro__)


def signature_of(function: Any) -> Signature:
    try:
        found = inspect.signature(function).parameters.values()
    except Exception:
        return Signature(takes_more=True)
    hints = {}
    with contextlib.suppress(Exception):
        hints = typing.get_type_hints(function.__init__ if inspect.isclass(function) else function)
    parameters = [
        Parameter(
            item.name,
            is_required=item.default is item.empty,
            by_position=item.kind != item.KEYWORD_ONLY,
            by_keyword=item.kind != item.POSITIONAL_ONLY,
            hint=hints.get(item.name, None if item.annotation is item.empty else item.annotation),
            default=None if item.default is item.empty else literal_or_none(item.default),
        )
        for item in found
        if item.kind not in (item.VAR_POSITIONAL, item.VAR_KEYWORD)
    ]
    kinds = {item.kind for item in found}
    return Signature(
        tuple(parameters), inspect.Parameter.VAR_POSITIONAL in kinds, inspect.Parameter.VAR_KEYWORD in kinds
    )


def _imported(label: str) -> ModuleType | None:
    try:
        with time_limit(_IMPORT_SECONDS):
            return importlib.import_module(label)
    except BaseException:  # A script may exit, and an optional module may lack what it needs.
        return None
