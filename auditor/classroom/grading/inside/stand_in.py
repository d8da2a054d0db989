"""Puts the reference solution behind a candidate's public names.

The reference arrives as bytecode and is imported under a package name of its own, so the candidate's modules, with
their private helpers, stay where they are.
"""

from __future__ import annotations

import builtins
import contextlib
import functools
import importlib
import marshal
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import FunctionType, ModuleType
from typing import Any

PREFIX = "_audit_reference"

Modules = Mapping[str, tuple[bool, bytes]]  # by name: whether it is a package, and its code


def bind(namespace: dict[str, Any], modules: Modules, names: Mapping[str, str]) -> None:
    """`names` maps globals of a candidate's module to the public names that they stand for."""
    importer = _importer(modules)
    for name, public in names.items():
        module, _, attribute = public.partition(":")
        theirs = getattr(importlib.import_module(f"{PREFIX}.{module}"), attribute)
        if isinstance(theirs, FunctionType):
            if theirs not in importer.disguised:
                importer.disguised[theirs] = _disguise(theirs, namespace.get(name))
            theirs = importer.disguised[theirs]
        namespace[name] = theirs


def run_main(modules: Modules, module: str) -> None:
    importer = _importer(modules)
    package = f"{PREFIX}.{module}".rpartition(".")[0]
    importlib.import_module(package)
    namespace = {"__name__": "__main__", "__package__": package, "__builtins__": importer.builtins}
    exec(marshal.loads(modules[module][1]), namespace)
    sys.exit()


def _disguise(function: Callable[..., Any], original: object) -> Callable[..., Any]:
    """Doctests, `inspect` and attributes such as `cache_clear` still find what the candidate wrote."""
    if not callable(original):
        return function

    @functools.wraps(original, updated=())
    def stand_in(*args: Any, **keywords: Any) -> Any:
        return function(*args, **keywords)

    for name in dir(original):
        if not name.startswith("__"):
            with contextlib.suppress(Exception):
                setattr(stand_in, name, getattr(original, name))
    return stand_in


def _importer(modules: Modules) -> Any:
    """One for the process, although each of the candidate's modules brings its own copy of this code."""
    if PREFIX not in sys.modules:
        root = sys.modules[PREFIX] = ModuleType(PREFIX)
        root.__dict__.update(__path__=[], importer=_Importer(modules))
        sys.meta_path.insert(0, root.importer)
    return sys.modules[PREFIX].importer


class _Importer:
    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self._packages = {name.partition(".")[0] for name in modules}
        self.disguised: dict[object, object] = {}
        self.builtins = {**vars(builtins), "__import__": self._import}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        prefix, _, own_name = name.partition(".")
        if prefix != PREFIX or own_name not in self._modules:
            return None
        return ModuleSpec(name, self, is_package=self._modules[own_name][0])  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        module.__dict__["__builtins__"] = self.builtins
        exec(marshal.loads(self._modules[module.__name__.partition(".")[2]][1]), module.__dict__)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> ModuleType:
        """The reference's absolute imports lead to the reference."""
        top = name.partition(".")[0]
        if level or top not in self._packages:
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{PREFIX}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{PREFIX}.{top}"]
