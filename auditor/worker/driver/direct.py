"""Calling a test and its simple fixtures as plain functions, since pytest's way of doing so costs more than most do."""

from __future__ import annotations

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any, NamedTuple

import pytest

from . import internals

_RUN_FUNCTION = pytest.Function.runtest  # A plugin or the project may put another in its place.


class NeedsPytest(BaseException):
    """Only pytest's own protocol can say what this means."""


class _Fixture(NamedTuple):
    name: str
    function: Callable[..., Any]
    arguments: tuple[str, ...]
    is_generator: bool


class Recipe:
    """For all the cases of one test function."""

    def __init__(self, item: pytest.Item) -> None:
        self._definitions = internals.fixture_definitions(item)
        self._given = set(getattr(getattr(item, "callspec", None), "params", ()))
        self._parameters: list[str] = []
        self._wide: list[tuple[str, Any]] = []
        self._fixtures: list[_Fixture] = []
        self._known: dict[str, bool] = {}
        self._names = dict.fromkeys(getattr(item, "fixturenames", ()))
        # `request` is among the names where only a wide fixture asks for it.
        wanted = (name for name in self._names if name != "request" or name in internals.argument_names(item))
        self.is_simple = isinstance(item, pytest.Function) and all(map(self._add, wanted))

    def _add(self, name: str) -> bool:
        """In pytest's order: a fixture comes after those that it asks for."""
        if name not in self._known:
            self._known[name] = False  # A fixture that overrides another may ask for its own name.
            self._known[name] = name in self._definitions and self._add_new(name, self._definitions[name])
        return self._known[name]

    def _add_new(self, name: str, definition: Any) -> bool:
        if name in self._given:
            self._parameters.append(name)
            # A wider one makes pytest end the fixtures that were made from its last value.
            return internals.is_plain_parameter(definition) and definition.scope == "function"
        function, arguments = definition.func, tuple(definition.argnames)
        if definition.scope != "function":
            self._wide.append((name, definition))
            return all(self._add(argument) for argument in arguments if argument != "request")
        is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
        if type(function) is not FunctionType or is_async or not all(map(self._add, arguments)):
            return False
        self._fixtures.append(_Fixture(name, function, arguments, inspect.isgeneratorfunction(function)))
        return True

    def set_up(self, item: Any) -> None:
        """Wide fixtures are pytest's to make, so the first test that needs one is pytest's to set up."""
        if not self.is_simple or not all(internals.is_ready(definition) for _, definition in self._wide):
            internals.set_up(item)
            return
        values: dict[str, Any] = internals.set_up_without_fixtures(item, self._names)
        for name in self._parameters:
            values[name] = item.callspec.params[name]
        for name, definition in self._wide:
            values[name] = internals.fixture_value(definition)
        for name, function, arguments, is_generator in self._fixtures:
            values[name] = function(**{argument: values[argument] for argument in arguments})
            if is_generator:
                values[name] = _start(item, values[name])


def call(item: Any) -> None:
    if getattr(item.runtest, "__func__", None) is not _RUN_FUNCTION:
        item.runtest()
    elif (result := item.obj(**{name: item.funcargs[name] for name in internals.argument_names(item)})) is not None:
        if inspect.iscoroutine(result):
            result.close()
        raise NeedsPytest


def _start(item: pytest.Item, fixture: Iterator[object]) -> object:
    for value in fixture:
        item.addfinalizer(functools.partial(_finish, fixture))
        return value
    raise NeedsPytest


def _finish(fixture: Iterator[object]) -> None:
    with contextlib.suppress(StopIteration):
        next(fixture)
        pytest.fail("The fixture has more than one yield.")
