"""Putting a mutant into functions that are already imported."""

from __future__ import annotations

import ast
import functools
import gc
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from types import CodeType, FunctionType

from ..process.paths import source_finder
from ..protocol.orders import Edit, Setup, Unit
from .bytecode import name_of, nested_code
from .units import SourceModule

Swaps = Sequence[Callable[[], object]]


class Swapper:
    """Knows every function of the source files that is alive when it is made."""

    def __init__(self, setup: Setup, landmark: object = None) -> None:
        """Where the collector does not list `landmark`, the project has frozen objects, and so hidden them."""
        relative = source_finder(setup)
        self._functions: dict[tuple[str, str, int], list[FunctionType]] = defaultdict(list)
        # What was frozen before the project was imported is left out, and holds none of it.
        things = gc.get_objects()
        self._sees_all = landmark is None or id(landmark) in map(id, things)
        for function in [thing for thing in things if type(thing) is FunctionType]:
            if path := relative((code := function.__code__).co_filename):
                self._functions[_key(path, code)].append(function)

    def functions_at(self, path: str, line: int) -> list[FunctionType]:
        """Those whose definition, with its decorators, starts on this line."""
        found = (each for key, some in self._functions.items() if (key[0], key[2]) == (path, line) for each in some)
        return [function for function in found if not function.__code__.co_name.startswith("<")]

    def prepare(
        self, module: SourceModule, unit: Unit, edit: Edit, rewrite: Callable[[str], ast.Module | str] = str
    ) -> Swaps | None:
        """What gives each function its new code; None where that could differ from importing the mutant.

        Where nothing of the unit is alive, there is nothing to do: whoever needs it will import it from the disk.
        """
        if not self._sees_all:
            return None
        try:
            old = list(nested_code(module.original(unit)[0]))
            new = list(nested_code(module.compile(unit, edit, rewrite)[0]))
        except (SyntaxError, RecursionError):
            return None
        pairs: list[tuple[FunctionType, CodeType]] = []
        for code in old:
            if not (functions := self._functions.get(_key(edit["file"], code))):
                continue
            namesakes = [other for other in old if name_of(other) == name_of(code)]
            successors = [other for other in new if name_of(other) == name_of(code)]
            on_this_line = [other for other in namesakes if other.co_firstlineno == code.co_firstlineno]
            if len(successors) != len(namesakes) or len(on_this_line) > 1:
                return None
            successor = successors[namesakes.index(code)]
            if not all(_can_take(function.__code__, code, successor) for function in functions):
                return None
            pairs += [(function, successor) for function in functions]
        if _is_held_elsewhere([function for function, _ in pairs]):
            return None
        return [functools.partial(setattr, function, "__code__", successor) for function, successor in pairs]


def _can_take(live: CodeType, original: CodeType, successor: CodeType) -> bool:
    """Other names or flags mean that a decorator or an import hook has rewritten the function."""
    is_unaltered = (live.co_names, live.co_flags) == (original.co_names, original.co_flags)
    return is_unaltered and live.co_freevars == successor.co_freevars


def _is_held_elsewhere(functions: list[FunctionType]) -> bool:
    """A suspended generator, a traceback or the project itself would keep the old code. Each takes a reference."""
    unheld = compile("", "", "exec")
    codes = {id(unheld): unheld} | {id(function.__code__): function.__code__ for function in functions}
    del unheld
    expected = Counter(id(function.__code__) for function in functions)
    parents = {id(code): code.co_consts for outer in codes.values() for code in (outer, *nested_code(outer))}
    expected.update(id(constant) for constants in parents.values() for constant in constants)
    ours, *spare = (sys.getrefcount(codes[key]) - expected[key] for key in codes)
    return any(count > ours for count in spare)


def _key(path: str, code: CodeType) -> tuple[str, str, int]:
    return path, name_of(code), code.co_firstlineno
