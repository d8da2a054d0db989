"""Getting each survivor ready to be put into the functions that are already imported."""

from __future__ import annotations

import ast
import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ..defaults import is_immutable_literal, put_default, slots
from ..paths import absolute
from ..protocol import Edit, Setup
from ..swapping import Swapper, Swaps
from ..units import SourceModule, first_line, read_source
from .calls import Function
from .changes import Change, find_change
from .infection import Hooks, Watch
from .orders import Order

_WRITING_METHODS = {"append", "add", "update", "pop", "popitem", "setdefault", "extend", "insert", "remove", "clear"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass
class Subject:
    order: Order
    swaps: Swaps
    watched: dict[Function, set[str]]  # empty for a constant, which any call may read
    watch: Watch | None = None


class Subjects:
    def __init__(
        self, setup: Setup, swapper: Swapper, orders: list[Order], hooks: Hooks, most_evaluations: int
    ) -> None:
        self._swapper = swapper
        self._hooks = hooks
        self._most_evaluations = most_evaluations
        self.ready: list[Subject] = []
        self.instrumenting: list[Callable[[], object]] = []
        for path, in_file in itertools.groupby(orders, lambda order: order["edit"]["file"]):
            module = SourceModule(absolute(setup, path), read_source(absolute(setup, path)))
            by_unit = defaultdict(list)
            for order in in_file:
                if not order["homes"]:
                    by_unit[module.unit(order["edit"])].append(order)
                elif swaps := self._swapper.rebind(order["edit"], order["homes"]):
                    self.ready.append(Subject(order, swaps, {}))
            written = set(_written_globals(module.tree))
            for in_unit in by_unit.values():
                self._prepare_unit(module, in_unit, written)

    def _prepare_unit(self, module: SourceModule, orders: list[Order], written: set[str]) -> None:
        first = orders[0]["edit"]
        no_edit: Edit = {**first, "text": module.text[first["start"] : first["end"]]}
        if not (unchanged := self._compile(no_edit)):
            return
        original, subjects = unchanged[1], []
        for order in orders:
            mutated = self._compile(order["edit"])
            if not mutated or not (change := find_change(original, mutated[1])):
                continue
            watched = {(first["file"], _outermost_function(change)): written}
            if change.is_in_a_body:
                subjects.append(Subject(order, mutated[0], watched, Watch(change, self._most_evaluations)))
            elif swaps := self._with_other_default(first["file"], change):
                self.ready.append(Subject(order, swaps, watched))
        watches = [subject.watch for subject in subjects if subject.watch]
        instrument = functools.partial(self._hooks.instrument, original=original, watches=watches)
        if watches and (instrumenting := self._swapper.prepare(no_edit, instrument)):
            self.instrumenting += instrumenting
            self.ready += subjects

    def _compile(self, edit: Edit) -> tuple[Swaps, ast.Module] | None:
        trees = []

        def parse(source: str) -> ast.Module:
            trees.append(ast.parse(source))
            return trees[0]

        swaps = self._swapper.prepare(edit, parse)
        return (swaps, trees[0]) if swaps else None

    def _with_other_default(self, path: str, change: Change) -> Swaps:
        """Where the change is to a literal default of a function."""
        for (function, new), (old, _), (_, default) in zip(change.path, change.path[1:], change.path[2:], strict=False):
            if isinstance(function, _FUNCTIONS) and isinstance(old, ast.arguments):
                slot = next((slot for slot, each in slots(new).items() if each is default), None)
                if slot is None or not is_immutable_literal(default):
                    return []
                value = compile(ast.Expression(default), path, "eval")
                live = self._swapper.functions_at(path, first_line(function))
                return [functools.partial(put_default, each, slot, value) for each in live]
        return []


def _outermost_function(change: Change) -> str:
    names = []
    for node, _ in change.path:
        if isinstance(node, (ast.ClassDef, ast.Lambda, *_FUNCTIONS)):
            names.append(getattr(node, "name", "<lambda>"))
            if not isinstance(node, ast.ClassDef):
                break
    return ".".join(names)


def _written_globals(tree: ast.Module) -> Iterator[str]:
    """Local names among them do no harm, since only globals are looked up."""
    definitions = [statement for statement in tree.body if isinstance(statement, (ast.ClassDef, *_FUNCTIONS))]
    for node in itertools.chain.from_iterable(map(ast.walk, definitions)):
        if isinstance(node, ast.Global):
            yield from node.names
        elif isinstance(node, ast.Attribute | ast.Subscript) and (
            not isinstance(node.ctx, ast.Load) or getattr(node, "attr", "") in _WRITING_METHODS
        ):
            root: Any = node
            while isinstance(root, ast.Attribute | ast.Subscript):
                root = root.value
            if isinstance(root, ast.Name):
                yield root.id
