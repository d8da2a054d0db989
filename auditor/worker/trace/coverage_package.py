"""Finding a coverage.py that works in the project's interpreter."""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import os
import sys
import typing
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from ..process import warming

_OLDEST = (6, 5)  # the first whose JSON report lists branches
_NEWER_TYPES = ("Never", "Self", "LiteralString")


def import_coverage(ours: str) -> Any:
    """The project's own where it has one, since that has the fast tracer for its Python; otherwise ours."""
    warming.take_back()
    with contextlib.suppress(ImportError, AttributeError):
        if (theirs := importlib.import_module("coverage")).version_info >= _OLDEST:
            return theirs
    for name in [name for name in sys.modules if name.partition(".")[0] == "coverage"]:
        del sys.modules[name]
    spec = importlib.util.spec_from_file_location("coverage", os.path.join(ours, "__init__.py"))
    assert spec and spec.loader
    module = sys.modules["coverage"] = importlib.util.module_from_spec(spec)
    with _names_of_python_3_11():
        spec.loader.exec_module(module)
    return module


@contextlib.contextmanager
def _names_of_python_3_11() -> Iterator[None]:
    """Ours was installed for a newer Python. It wants these for annotations, and for settings that we never read."""
    types = [name for name in _NEWER_TYPES if not hasattr(typing, name)]
    vars(typing).update(dict.fromkeys(types, Any))
    if lacks_toml := "tomllib" not in sys.stdlib_module_names and "tomllib" not in sys.modules:
        sys.modules["tomllib"] = ModuleType("tomllib")
        vars(sys.modules["tomllib"])["TOMLDecodeError"] = ValueError
    try:
        yield
    finally:
        for name in types:
            delattr(typing, name)
        if lacks_toml:
            del sys.modules["tomllib"]
