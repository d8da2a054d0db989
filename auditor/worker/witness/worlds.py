"""Several imports of the project side by side in one process: the original, and one for each mutant."""

from __future__ import annotations

import functools
import os
import symtable
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from types import CodeType, ModuleType
from typing import Any

from ..inject.units import read_source
from ..process import paths
from ..protocol.orders import Setup


def module_names(setup: Setup) -> dict[str, str]:
    """By source file, the name under which it is imported. Makes sure that each of these names can be found."""
    roots = sorted(setup["import_roots"], key=lambda root: (root == ".", -len(root)))
    names = {}
    for path in setup["sources"]:
        root = next((root for root in roots if path.startswith(root + "/")), ".")
        parts = path.removeprefix(root + "/").removesuffix(".py").removesuffix("/__init__").split("/")
        if all(part.isidentifier() for part in parts):
            names[path] = ".".join(parts)
            if paths.absolute(setup, root) not in sys.path:
                sys.path.append(paths.absolute(setup, root))
    return names


def forget_project(setup: Setup) -> set[str]:
    """Takes the project's modules out of `sys.modules`, and returns their top-level names."""
    loaded = [
        label
        for label, module in list(sys.modules.items())
        if paths.is_within(paths.module_file(module) or "", setup["top"])
    ]
    tops = {label.partition(".")[0] for label in [*loaded, *module_names(setup).values()]}
    for label in [label for label in sys.modules if label.partition(".")[0] in tops]:
        del sys.modules[label]
    return tops


class CodeFinder:
    """Finds modules as the other finders would, but takes the code of the `wanted` files from `code_of`."""

    def __init__(self, wanted: Callable[[str], bool], code_of: Callable[[str], CodeType]) -> None:
        self._wanted = wanted
        self._code_of = code_of

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        others = (finder for finder in sys.meta_path if not isinstance(finder, CodeFinder))
        spec = next(filter(None, (finder.find_spec(name, path) for finder in others)), None)
        if not spec or not spec.origin or not self._wanted(spec.origin):
            return spec
        loader = SourceFileLoader(name, spec.origin)
        vars(loader)["get_code"] = lambda _name: self._code_of(loader.path)
        return spec_from_file_location(name, spec.origin, loader=loader)


class World:
    """One import of the project, in which the files of `changed` have that code."""

    def __init__(self, changed: Mapping[str, CodeType]) -> None:
        self.changed = changed
        self.modules: dict[str, ModuleType] = {}
        self.bindings: dict[str, dict[str, Any] | BaseException] = {}  # by import or definition, what it came to

    def define(self, need: str, names: dict[str, Any]) -> None:
        """Adds to `names` what an import or a definition binds. The world must be the active one."""
        if need not in self.bindings:
            scope = dict(names)
            try:
                exec(compiled(need, "exec"), scope)
            except BaseException as error:
                self.bindings[need] = error
                raise
            self.bindings[need] = {label: scope[label] for label in bound_by(need)}
        bound = self.bindings[need]
        if isinstance(bound, BaseException):
            raise bound
        names.update(bound)


class Worlds:
    """Decides which world `sys.modules` and the import system show."""

    def __init__(self, setup: Setup) -> None:
        self._tops = forget_project(setup)
        self._active = World({})
        self._module_count = len(sys.modules)

        def is_ours(file: str) -> bool:
            return file.endswith(".py") and paths.is_within(file, setup["top"])

        sys.meta_path.insert(0, CodeFinder(is_ours, self._code_of))

    def activate(self, world: World) -> None:
        if world is self._active:
            return
        if len(sys.modules) != self._module_count:
            ours = (label for label in sys.modules if label.partition(".")[0] in self._tops)
            self._active.modules = {label: sys.modules[label] for label in ours}
        for label in self._active.modules:
            sys.modules.pop(label, None)
        sys.modules.update(world.modules)
        self._active, self._module_count = world, len(sys.modules)

    def _code_of(self, file: str) -> CodeType:
        return self._active.changed.get(os.path.normpath(file)) or unchanged_code(file)


@functools.cache
def unchanged_code(file: str) -> CodeType:
    return compile(read_source(file), file, "exec", dont_inherit=True)


@functools.lru_cache(maxsize=50_000)
def compiled(text: str, mode: str) -> CodeType:
    code: CodeType = compile(text, "<witness>", mode, dont_inherit=True)
    return code


@functools.cache
def bound_by(need: str) -> list[str]:
    symbols = symtable.symtable(need, "<witness>", "exec").get_symbols()
    return [symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()]
