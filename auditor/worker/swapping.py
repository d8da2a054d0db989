"""Putting a mutant into functions that are already imported."""

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import gc
import itertools
import operator
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from types import AsyncGeneratorType, CodeType, CoroutineType, FunctionType, GeneratorType, ModuleType
from typing import Any

from .defaults import changed_default, put_default
from .events import Events
from .paths import absolute, module_file, source_finder
from .protocol import Edit, Setup
from .redoing import Redo
from .tables import Builder, is_plain_data, tables_of
from .units import SourceModule, nested_code, read_source

Homes = list[tuple[str, str]]  # the modules and names that hold a value
Undo = Callable[[], object]
Swap = Callable[[], Undo]
Swaps = Sequence[Callable[[], object]]  # where nothing is undone

_STEP = "__audit_step__"
_SUSPENDED = {GeneratorType: "gi_code", CoroutineType: "cr_code", AsyncGeneratorType: "ag_code"}


class Swapper:
    """Knows every live function of the source files. Make it while they are unchanged on disk."""

    def __init__(self, setup: Setup, holders: Callable[[CodeType], list[object]] = lambda _: []) -> None:
        """`holders` says where the project keeps a code object, and so might not know its successor."""
        self._holders = holders
        relative = source_finder(setup)
        self._functions: dict[tuple[str, str, int], list[FunctionType]] = defaultdict(list)
        self._suspended: set[tuple[str, str, int]] = set()
        self._modules: dict[str, SourceModule] = {}
        self._builders: dict[tuple[str, ...], Builder | None] = {}
        gc.unfreeze()
        for thing in gc.get_objects():
            if type(thing) is FunctionType:
                if path := relative(thing.__code__.co_filename):
                    self._functions[_key(path, thing.__code__)].append(thing)
            elif type(type(thing)) is type and type(thing) in _SUSPENDED:
                code = getattr(thing, _SUSPENDED[type(thing)])
                if path := relative(code.co_filename):
                    self._suspended.add(_key(path, code))
        self._alive = {key[0] for key in [*self._functions, *self._suspended]}
        self._homes: dict[str, list[ModuleType]] = defaultdict(list)
        for module in {id(module): module for module in list(sys.modules.values())}.values():
            if (file := module_file(module) or "").endswith(".py") and (path := relative(file)):
                self._homes[path].append(module)
        self._setup = setup
        self._texts: dict[str, str] = {}
        for path in setup["sources"]:
            with contextlib.suppress(OSError):
                self._texts[path] = read_source(absolute(setup, path))

    def _module(self, path: str) -> SourceModule:
        if path not in self._modules:
            self._modules = {path: SourceModule(absolute(self._setup, path), self._texts[path])}  # Keeps forks small.
        return self._modules[path]

    def redo(self, edit: Edit, events: Events) -> Swaps:
        module = self._module(edit["file"])

        def run_again() -> None:
            redone = Redo(self._setup, module, edit, self._homes[edit["file"]])
            events.emit("redone", name=redone.name, **redone.lines())
            redone.apply()

        return [run_again]

    def swaps(
        self, edit: Edit, homes: Homes, table: dict[str, Homes], *, counts_steps: bool = True
    ) -> list[Swap] | None:
        """What puts the mutant in place. `homes` are those of a constant, and `table` has those of a table's names."""
        if table:
            rebuilding, code = self._rebuild(edit, table), self.prepare(edit, str)
            return None if rebuilding is None or code is None else [rebuilding, *code]
        if homes:
            return self.rebind(edit, homes)
        if edit["file"] in self._alive and (default := changed_default(self._module(edit["file"]), edit)):
            if any((key[0], key[2]) == (edit["file"], default.line) for key in self._suspended):
                return None  # It has taken its defaults, although none of its lines has run.
            functions = self.functions_at(edit["file"], default.line)
            return [functools.partial(put_default, each, default.slot, default.value) for each in functions] or None
        return self.prepare(edit, _counting_steps if counts_steps else str)

    def rebind(self, edit: Edit, homes: Homes) -> list[Swap] | None:
        """The mutated constant in each of its homes."""
        if not (constant := self._module(edit["file"]).changed_constant(edit)):
            return None
        if not all(module in sys.modules for module, _ in homes):
            return None
        return [lambda: _bind([(homes, eval(constant[1], {}))])]

    def _rebuild(self, edit: Edit, table: dict[str, Homes]) -> Swap | None:
        if (key := (edit["file"], *table)) not in self._builders:
            self._builders[key] = self._proven_builder(self._module(edit["file"]), table)
        if not (builder := self._builders[key]):
            return None
        steps = builder.steps(edit)
        return lambda: _bind([(table[name], value) for name, value in builder.values(steps).items()])

    @staticmethod
    def _proven_builder(module: SourceModule, table: dict[str, Homes]) -> Builder | None:
        """Without a mutant, it must make the very values that the import has left."""
        with contextlib.suppress(Exception):
            builder = Builder(module, next(each for each in tables_of(module.tree) if {*each.names} == table.keys()))
            values = builder.values(builder.steps())
            pairs = [(values[name], vars(sys.modules[home])[alias]) for name in table for home, alias in table[name]]
            if all(is_plain_data(live) and repr(live) == repr(made) for made, live in pairs):
                return builder
        return None

    def modules_of(self, path: str) -> list[ModuleType]:
        return self._homes[path]

    def functions_at(self, path: str, line: int) -> list[FunctionType]:
        """The live functions whose definition, with its decorators, starts on this line."""
        found = (functions for key, functions in self._functions.items() if (key[0], key[2]) == (path, line))
        return [each for each in itertools.chain.from_iterable(found) if not each.__code__.co_name.startswith("<")]

    def prepare(self, edit: Edit, rewrite: Callable[[str], ast.Module | str]) -> list[Swap] | None:
        """The new code for each function; None where swapping could differ from importing the mutant."""
        if edit["file"] not in self._alive:
            return []  # Nothing of the file is alive, so whoever needs it will import the mutant from disk.
        module = self._module(edit["file"])
        unit = module.unit(edit)
        try:
            old = list(nested_code(module.original(unit)[0]))
            new = list(nested_code(module.compile(unit, edit, rewrite)[0]))
        except (SyntaxError, RecursionError):
            return None
        swaps: list[Swap] = []
        for code in old:
            key = _key(edit["file"], code)
            if key in self._suspended:
                return None
            if key not in self._functions:
                continue
            namesakes = [other for other in old if other.co_qualname == code.co_qualname]
            successors = [other for other in new if other.co_qualname == code.co_qualname]
            on_this_line = [other for other in namesakes if other.co_firstlineno == code.co_firstlineno]
            if len(successors) != len(namesakes) or len(on_this_line) > 1:
                return None
            successor = successors[namesakes.index(code)]
            for function in self._functions[key]:
                live = function.__code__
                # Other names or flags mean that a decorator or an import hook has rewritten the function.
                if (live.co_names, live.co_flags) != (code.co_names, code.co_flags):
                    return None
                holders = self._holders(live)
                if live.co_freevars != successor.co_freevars or any(type(each) is not set for each in holders):
                    return None
                swaps += (functools.partial(_replace_member, each, live, successor) for each in holders)
                swaps.append(functools.partial(_put_code, function, successor))
        return swaps


def allow_steps(count: int, on_excess: Callable[[], object]) -> Callable[[], int]:
    """Let the mutant's `while` loops go round this many more times. Returns a way to ask how often they have."""
    left = itertools.repeat(None, count)

    def beyond() -> Iterator[object]:
        yield on_excess()

    setattr(builtins, _STEP, itertools.chain(left, beyond()).__next__)
    return lambda: count - operator.length_hint(left)


def _bind(values: list[tuple[Homes, object]]) -> Undo:
    places = [(vars(sys.modules[module]), name, value) for homes, value in values for module, name in homes]
    before = [(namespace, {name: namespace[name]}) for namespace, name, _ in places if name in namespace]
    for namespace, name, value in places:
        namespace[name] = value
    return lambda: [namespace.update(old) for namespace, old in before]


def changes_data(swap: object) -> bool:
    """Otherwise it changes only code, which is no part of the shared state."""
    return getattr(swap, "func", None) is not _put_code


def _replace_member(members: Any, old: CodeType, new: CodeType) -> Undo:
    if old not in members:  # Another function has the same code.
        return lambda: None
    members.remove(old)
    members.add(new)
    return functools.partial(_replace_member, members, new, old)


def _put_code(function: FunctionType, code: CodeType) -> Undo:
    before, function.__code__ = function.__code__, code
    return functools.partial(setattr, function, "__code__", before)


def _key(path: str, code: CodeType) -> tuple[str, str, int]:
    return path, code.co_qualname, code.co_firstlineno


def _counting_steps(source: str) -> ast.Module | str:
    if "while" not in source:
        return source
    tree = ast.parse(source)
    for loop in [node for node in ast.walk(tree) if isinstance(node, ast.While)]:
        step = ast.Expr(ast.Call(ast.Name(_STEP, ast.Load()), [], []))
        for part in ast.walk(step):
            ast.copy_location(part, loop.body[0])
        loop.body.insert(0, step)
    return tree
