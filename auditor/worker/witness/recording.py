"""Turning what the author's tests and docstring examples do with the public API into programs."""

from __future__ import annotations

import asyncio
import builtins
import contextlib
import copy
import doctest
import functools
import inspect
import operator
import pickle
import subprocess
import threading
from collections.abc import Callable
from pathlib import PurePath
from types import GenericAlias, ModuleType
from typing import Any

from . import stock, tapping
from .guard import time_limit
from .helpers import Helpers
from .literals import PATH, SCALARS, Inexpressible, library_name, literal
from .shapes import OPERATORS
from .surface import Surface
from .terms import (
    Program,
    Step,
    Term,
    attribute,
    call,
    constant,
    form,
    independent_parts,
    key_of,
    keyword,
    name,
    variable,
)

_MOST_STEPS_OF_A_TEST = 300
_LONGEST_PROGRAM = 40
_MOST_PROGRAMS = 4000
_EXAMPLE_SECONDS = 2.0
_PLAIN = (*SCALARS, list, tuple, dict, set, frozenset)
# Calls of these are recorded where they are given an object that is being followed.
_OBSERVERS = {id(function): name(function.__name__) for function in (len, str, repr, list, tuple, dict, sorted, next)}
_OBSERVERS |= {id(copy.copy): stock.COPY, id(copy.deepcopy): stock.DEEP_COPY, id(asyncio.run): stock.AWAIT}
_OBSERVERS |= {id(pickle.dumps): stock.PICKLE, id(pickle.loads): stock.UNPICKLE}
_LAUNCHERS = {id(subprocess.run), id(subprocess.check_output), id(subprocess.check_call), id(subprocess.call)}
_LOCKS = {
    type(make()): call(name(f"threading.{label}", "import threading"))
    for label, make in {"Lock": threading.Lock, "RLock": threading.RLock, "Condition": threading.Condition}.items()
}


class Recorder:
    def __init__(self, test_files: set[str]) -> None:
        self.surface: Surface | None = None
        self.programs: dict[str, Program] = {}
        self._helpers = Helpers(test_files, self._express)
        self._steps: list[Step] = []
        self._followed: dict[int, tuple[object, Term]] = {}
        self._made_earlier: dict[int, tuple[object, Term]] = {}  # by a wide fixture, or on import
        self._is_inside = False  # a recorded call, whose callbacks are not the test's own doing
        self._thread = threading.get_ident()
        setattr(builtins, tapping.CALLEE, self._callee)
        setattr(builtins, tapping.OPERAND, self._operand)

    def end_test(self) -> None:
        for program in independent_parts(tuple(self._steps)):
            if len(self.programs) < _MOST_PROGRAMS:
                self.programs.setdefault(key_of(program[:_LONGEST_PROGRAM]), program[:_LONGEST_PROGRAM])
        recipes: dict[int, Term] = {}
        for step in self._steps:
            if step.term.variables <= recipes.keys() and len((whole := step.term.substitute(recipes)).text) < 200:
                recipes[step.variable] = whole
        for key, (thing, term) in self._followed.items():
            if term.kind == "variable" and term.label in recipes:
                self._made_earlier[key] = thing, recipes[term.label]
        self._steps, self._followed = [], {}

    def follow_examples(self, module: ModuleType) -> None:
        """The `>>>` examples in the module's docstrings."""
        with contextlib.suppress(Exception):
            for docstring in doctest.DocTestFinder().find(module):
                names = {module.__name__.partition(".")[0]: __import__(module.__name__), **docstring.globs}
                for example in docstring.examples:
                    with contextlib.suppress(BaseException), time_limit(_EXAMPLE_SECONDS):
                        exec(tapping.tapped(example.source, "<example>"), names)
                self.end_test()

    def perform(self, action: Callable[[], Any], describe: Callable[[], Term], *, is_lookup: bool = False) -> Any:
        """Does `action` for the test, and records it where it can be written down."""
        if not self._is_listening():
            return action()
        term, self._is_inside = None, True
        try:
            with contextlib.suppress(Exception):
                term = describe()
            result = action()
        except BaseException:
            if term:
                self._add(term)
            raise
        finally:
            self._is_inside = False
        if term and is_lookup and callable(result):
            self._followed[id(result)] = result, term  # Part of the call that is to come.
        elif term:
            made = self._add(term)
            if type(result) not in _PLAIN or (term.kind == "call" and term.parts[0] is stock.PICKLE):
                self._followed.setdefault(id(result), (result, made))
        return result

    def argument(self, value: object) -> Term:
        if id(value) in self._followed:
            return self._followed[id(value)][1]
        try:
            return self._express(value)
        except Inexpressible:
            if inspect.isroutine(value):
                return stock.COUNTER
            raise

    def _express(self, value: object) -> Term:
        return literal(value, lambda thing: self._known(thing) or self._foreign(thing))

    def _known(self, thing: object) -> Term | None:
        if id(thing) in self._followed:
            return self._followed[id(thing)][1]
        if id(thing) in self._made_earlier:
            self._followed[id(thing)] = thing, self._add(self._made_earlier[id(thing)][1])
            return self._followed[id(thing)][1]
        return self.surface.term_of(thing) if self.surface else None

    def _foreign(self, thing: object) -> Term | None:
        if isinstance(thing, PurePath) and thing.is_absolute():
            return call(PATH, constant(thing.name))
        return _LOCKS.get(type(thing)) or self._helpers.term_of(thing) or library_name(thing)

    def _add(self, term: Term) -> Term:
        self._steps.append(Step(len(self._steps), term))
        return variable(len(self._steps) - 1)

    def _is_listening(self) -> bool:
        is_ours = not self._is_inside and threading.get_ident() == self._thread
        return is_ours and self.surface is not None and len(self._steps) < _MOST_STEPS_OF_A_TEST

    def _callee(self, function: Any) -> Any:
        if not self._is_listening():
            return function
        if id(function) in _LAUNCHERS:
            return functools.partial(self._launch, function)
        meant = function.__origin__ if type(function) is GenericAlias else function
        term = self._known(meant) or (self._helpers.term_of(meant) if inspect.isclass(meant) else None)
        observer = _OBSERVERS.get(id(function))
        if not (callee := term or observer):
            return function

        def recorded(*arguments: Any, **keywords: Any) -> Any:
            if not term and not any(id(argument) in self._followed for argument in arguments):
                return function(*arguments, **keywords)

            def describe() -> Term:
                if not all(label.isidentifier() for label in keywords):
                    raise Inexpressible
                named = (keyword(label, self.argument(value)) for label, value in keywords.items())
                return call(callee, *map(self.argument, arguments), *named)

            return self.perform(lambda: function(*arguments, **keywords), describe)

        return recorded

    def _launch(self, launcher: Any, /, *arguments: Any, **keywords: Any) -> Any:
        match arguments:
            case [[_, "-m", str(module), *words], *_] if self.surface and module in self.surface.programs:
                with contextlib.suppress(Inexpressible):
                    self._add(stock.run_module(module, literal([str(word) for word in words])))
        return launcher(*arguments, **keywords)

    def _operand(self, thing: object) -> Any:
        if type(thing) in _PLAIN or not self._is_listening() or not (term := self._known(thing)):
            return thing
        return _Followed(self, thing, term)


class _Followed:
    """Stands in for an object during one operation."""

    def __init__(self, recorder: Recorder, thing: object, term: Term) -> None:
        object.__setattr__(self, "state", (recorder, thing, term))

    def __getattribute__(self, label: str) -> Any:
        recorder, thing, term = object.__getattribute__(self, "state")
        if label.startswith("_") and not label.endswith("__"):
            return getattr(thing, label)
        return recorder.perform(lambda: getattr(thing, label), lambda: attribute(term, label), is_lookup=True)

    def __setattr__(self, label: str, value: object) -> None:
        template = None if label.startswith("_") else f"{{}}.{label} = {{}}"
        _operate(self, template, lambda thing, new: setattr(thing, label, new), value)

    def __delattr__(self, label: str) -> None:
        _operate(self, None, lambda thing: delattr(thing, label))

    def __getitem__(self, key: object) -> Any:
        is_generic = inspect.isclass(object.__getattribute__(self, "state")[1])
        return _operate(self, None if is_generic else "{}[{}]", operator.getitem, key)


def _operate(followed: _Followed, template: str | None, action: Callable[..., Any], *operands: object) -> Any:
    recorder, thing, term = object.__getattribute__(followed, "state")
    if template is None:
        return action(thing, *operands)
    return recorder.perform(
        lambda: action(thing, *operands), lambda: form(template, term, *map(recorder.argument, operands))
    )


def _add_operator(method: str, template: str) -> None:
    action = getattr(operator, method)
    setattr(_Followed, method, lambda self, *operands: _operate(self, template, action, *operands))


_add_operator("__setitem__", "{}[{}] = {}")
_add_operator("__delitem__", "del {}[{}]")
_add_operator("__contains__", "{1} in {0}")
for _method, _sign in OPERATORS.items():
    _add_operator(f"__{_method}__", f"{{}} {_sign} {{}}")
