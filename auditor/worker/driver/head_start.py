"""Doing once, before the first fork, the half of pytest's start that has nothing to do with the project."""

from __future__ import annotations

import contextlib
import importlib
import warnings
from collections.abc import Callable
from importlib import metadata
from typing import Any

from . import internals

# pytest reads these of every installed package, twice over, to find its plugins.
_ASKED = ("entry_points", "files")

_answers: dict[tuple[object, str], object] = {}
_replaced: list[str] = []


def take() -> None:
    """The project must not be on the import path, so that its own package metadata is always read afresh."""
    if _replaced:
        return
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # Whatever warns or fails is left for each run to meet.
        for name in internals.builtin_plugins():
            if not name.endswith(".junitxml"):  # It imports `xml`, a name that the project may have taken.
                with contextlib.suppress(Exception):
                    importlib.import_module(name)
        internals.search_builtin_plugins_once()
        internals.read_bytecode_at_once()
        for package in metadata.distributions():
            with contextlib.suppress(Exception):
                _remember(package)
    for name in _ASKED:
        if name not in vars(metadata.PathDistribution):
            setattr(metadata.PathDistribution, name, property(_recalling(name)))
            _replaced.append(name)


def give_back() -> None:
    """Once the plugins are loaded, so that the project's code meets the standard library as it is."""
    while _replaced:
        delattr(metadata.PathDistribution, _replaced.pop())


def _remember(package: Any) -> None:
    entry_points = _answers[package._path, "entry_points"] = package.entry_points
    if any(entry.group == "pytest11" for entry in entry_points):
        _answers[package._path, "files"] = package.files


def _recalling(name: str) -> Callable[[Any], object]:
    def answer(package: Any) -> object:
        key = getattr(package, "_path", None), name
        return _answers[key] if key in _answers else getattr(metadata.Distribution, name).fget(package)

    return answer
