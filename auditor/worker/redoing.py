"""Putting a mutant of a decorator's arguments into the function that the decorator has already made.

The statement is run again, as it is and as mutated. Where both take one path, can change nothing, and make
functions that differ only in the plain values that they close over, those values are the whole of the mutant.
"""

from __future__ import annotations

import ast
import dis
import sys
import warnings
from collections.abc import Callable
from types import CellType, CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from . import paths
from .protocol import Edit, Setup
from .snapshot import PLAIN_VALUES
from .units import SourceModule, behaviour, nested_code

Place = tuple[str, int]  # a file and a line

_PURE_BUILTINS = {"callable", "isinstance", "issubclass", "len", "min", "max", "abs", "str.format"}


class Differs(Exception):
    """Only a fresh import can tell what the mutant does."""


class Redo:
    def __init__(self, setup: Setup, module: SourceModule, edit: Edit, homes: list[ModuleType]) -> None:
        """`homes` are the imported modules of the file."""
        self._relative = paths.source_finder(setup)
        statement = module.call_statement(edit)
        if statement is None or len(homes) != 1:
            raise Differs
        name, namespace, unit = _bound_name(statement), vars(homes[0]), module.unit(edit)
        self.name = name
        again, self._path = _execute(module.original(unit)[0], namespace)
        changed, other_path = _execute(module.compile(unit, edit)[0], namespace)
        if self._path != other_path or not again.keys() == changed.keys() == {name}:
            raise Differs
        # A statement compiled apart from its file has slightly other bytecode, so only like is compared with like.
        _Comparison(again[name], changed[name], behaviour)
        if _Comparison(namespace[name], again[name], _outline).cells:
            raise Differs
        found = _Comparison(namespace[name], changed[name], _outline)
        self._cells, self._holders = found.cells, found.holders

    def apply(self) -> None:
        for cell, value in self._cells:
            cell.cell_contents = value

    def lines(self) -> dict[str, list[Place]]:
        """`holding` read the changed values; `elsewhere` are the decorator's lines that this import did not run."""
        if not all(self._relative(code.co_filename) for code in self._holders):
            raise Differs
        ran = {place for code, line in self._path for place in self._place(code, line)}
        holding = {place for code in self._holders for place in self._body(code)}
        elsewhere = {place for code in {code for code, _ in self._path} for place in self._body(code)} - ran
        return {"holding": sorted(holding), "elsewhere": sorted(elsewhere)}

    def _place(self, code: CodeType, line: int) -> list[Place]:
        path = self._relative(code.co_filename)
        return [(path, line)] if path else []

    def _body(self, code: CodeType) -> list[Place]:
        lines = {line for part in (code, *nested_code(code)) for _, _, line in part.co_lines() if line}
        # The first line runs when the function is made, not when it is called, unless it is all there is.
        body = lines - {code.co_firstlineno} if code.co_name != "<lambda>" else lines
        return [place for line in body or lines for place in self._place(code, line)]


class _Comparison:
    """Raises Differs unless two objects are alike but for plain values in their closures."""

    def __init__(self, live: object, new: object, essence: Callable[[CodeType], object]) -> None:
        self.cells: list[tuple[CellType, object]] = []
        self.holders: set[CodeType] = set()
        self._essence = essence
        self._compared: set[tuple[int, int]] = set()
        self._compare(live, new)

    def _compare(self, live: Any, new: Any) -> None:
        if live is new or (id(live), id(new)) in self._compared:
            return
        kind = type(live)
        if kind is not type(new):
            raise Differs
        if kind is FunctionType:
            self._compared.add((id(live), id(new)))
            self._compare_functions(live, new)
        elif kind is tuple and len(live) == len(new):
            for pair in zip(live, new, strict=True):
                self._compare(*pair)
        elif kind not in PLAIN_VALUES or repr(live) != repr(new):
            raise Differs

    def _compare_functions(self, live: FunctionType, new: FunctionType) -> None:
        if live.__globals__ is not new.__globals__ or self._essence(live.__code__) != self._essence(new.__code__):
            raise Differs
        if live.__annotations__ != new.__annotations__:
            raise Differs
        self._compare(_details(live), _details(new))
        for cell, other in zip(live.__closure__ or (), new.__closure__ or (), strict=True):
            old, value = cell.cell_contents, other.cell_contents
            if type(old) in PLAIN_VALUES and type(value) in PLAIN_VALUES and repr(old) != repr(value):
                self.cells.append((cell, value))
                self.holders.add(live.__code__)
            else:
                self._compare(old, value)


def _outline(code: CodeType) -> object:
    return code.co_qualname, code.co_names, code.co_varnames, code.co_freevars


def _details(function: FunctionType) -> tuple[object, ...]:
    names = (function.__name__, function.__qualname__, function.__module__, function.__doc__)
    return names, function.__defaults__, tuple((function.__kwdefaults__ or {}).items()), tuple(vars(function).items())


def _bound_name(statement: ast.stmt) -> str:
    target: Any = statement.targets[0] if isinstance(statement, ast.Assign) else statement
    return str(target.id if isinstance(target, ast.Name) else target.name)


def _execute(code: CodeType, namespace: dict[str, Any]) -> tuple[dict[str, Any], list[tuple[CodeType, int]]]:
    """The names that a statement binds, kept out of its module, and the lines that it runs in other functions."""
    bound: dict[str, Any] = {}
    path: list[tuple[CodeType, int]] = []
    native_calls: set[object] = set()

    def follow(frame: FrameType, event: str, _value: object) -> Any:
        if frame.f_code is code or _is_harmless(frame):
            return None
        if event == "line":
            path.append((frame.f_code, frame.f_lineno))
        return follow

    def note_call(frame: FrameType, event: str, function: object) -> None:
        if event == "c_call" and frame.f_globals is not globals() and not _is_harmless(frame):
            native_calls.add(getattr(function, "__qualname__", None))

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        sys.settrace(follow)
        sys.setprofile(note_call)
        try:
            exec(code, namespace, bound)
        finally:
            sys.setprofile(None)
            sys.settrace(None)
    if native_calls - _PURE_BUILTINS or any(map(_may_store, {code for code, _ in path})):
        raise Differs
    return bound, path


def _is_harmless(frame: FrameType) -> bool:
    module = frame.f_globals.get("__name__")
    return module == "typing" or (module == "functools" and frame.f_code.co_name in ("wraps", "update_wrapper"))


def _may_store(code: CodeType) -> bool:
    """Comparing the state before and after would not do: the real import may have stored something once for all."""
    for step in dis.get_instructions(code):
        if step.opname.startswith(("STORE_", "DELETE_")) and "_FAST" not in step.opname:
            if not step.opname.endswith("_DEREF") or step.argval in code.co_freevars:
                return True
        elif step.opname in ("IMPORT_NAME", "FOR_ITER") or (step.opname == "BINARY_OP" and step.argrepr.endswith("=")):
            return True
    return False
