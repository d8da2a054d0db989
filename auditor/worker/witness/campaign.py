"""The whole search: run the author's inputs, explore the original once for all, then hunt function by function."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from types import FrameType
from typing import Any

from ..process import paths
from ..process.forks import in_forks
from ..protocol.orders import SearchTarget, Setup
from .comparisons import ComparisonLog
from .corpus import Corpus
from .hunt import Hunt
from .running import Line, Runner
from .surface import Surface
from .targets import Target, constants_of_file
from .terms import Program
from .variation import WORK_OF_MAKING_AN_INPUT, Variation
from .worlds import World, Worlds, module_names

_MOST_IN_A_GROUP = 16
_SECONDS_FOR_A_GROUP = 300.0  # Only a backstop: counts of inputs and of steps end a hunt long before.
_MOST_STALLS = 10
_WORK_WITHOUT_NEWS = 150_000


class Campaign:
    """Takes over the process: its imports, its streams and its working folder."""

    def __init__(self, setup: Setup, orders: Sequence[SearchTarget], pulse: Callable[[], None]) -> None:
        self._pulse = pulse
        files = {paths.absolute(setup, path) for path in setup["sources"]}
        mutated = {order["edit"]["file"]: paths.absolute(setup, order["edit"]["file"]) for order in orders}
        self._log = ComparisonLog()
        self._runner = Runner(Worlds(setup), files, self._log)
        original = World({file: self._log.instrumented(file) for file in mutated.values()})
        self._runner.worlds.activate(original)
        run_on_import: set[Line] = set()

        def note_line(frame: FrameType, event: str, argument: object) -> Any:
            if frame.f_code.co_filename not in original.changed:
                return None
            run_on_import.add((frame.f_code.co_filename, frame.f_lineno))
            return note_line

        sys.settrace(note_line)
        self._surface = Surface(module_names(setup).values())
        sys.settrace(None)
        self._untouched = original
        self._corpus = Corpus(self._runner, World(original.changed), self._surface)
        self._runner.worlds.activate(self._corpus.original)
        self._targets = [Target(order, mutated[order["edit"]["file"]], run_on_import) for order in orders]

    def explore(self, authors: Iterable[Program], work: int) -> None:
        """Looks for inputs that reach more of the code, above all the mutants that nothing reaches yet."""
        corpus, random = self._corpus, Random(0)
        for program in sorted(authors, key=len):
            if self._runner.stalls < _MOST_STALLS:
                corpus.add_authors(program)
                self._pulse()
        variation = Variation(corpus, self._surface, random)
        authored = len(corpus.traces)
        latest_news, end = self._runner.work, self._runner.work + work
        while self._runner.work < min(end, latest_news + _WORK_WITHOUT_NEWS) and self._runner.stalls < 2 * _MOST_STALLS:
            self._runner.work += WORK_OF_MAKING_AN_INPUT
            target = random.choice(self._targets)
            variation.function, variation.owner = target.function, target.owner
            variation.values.constants = random.choice([target.constants, constants_of_file(target.file)])
            parents = corpus.traces[authored if random.random() < 0.5 else 0 :]
            program = variation.of(random.choice(parents)) if parents and random.random() < 0.8 else variation.fresh()
            if (trace := corpus.run(program, corpus.tried)) and corpus.keep_if_new(trace):
                latest_news = self._runner.work
            self._pulse()

    def hunt(self, effort: int, at_once: int) -> Iterator[tuple[list[str], Any]]:
        """For each group of mutants, their ids and what `in_forks` makes of their hunt."""

        def hunt_group(targets: list[Target]) -> list[dict[str, Any]]:
            self._runner.guard.move_to_new_folder()
            self._runner.stalls = 0
            self._corpus.original = World(self._corpus.original.changed)  # A fork has lost the threads of the last.
            return Hunt(self._runner, self._corpus, self._surface, self._log, self._untouched, effort).run(targets)

        gc.freeze()
        lost = []
        for group, reports in in_forks(hunt_group, _groups(self._targets), at_once, _SECONDS_FOR_A_GROUP, self._pulse):
            if reports is None and len(group) > 1:
                lost += [[target] for target in group]
            else:
                yield [target.id for target in group], reports
        for group, reports in in_forks(hunt_group, lost, at_once, _SECONDS_FOR_A_GROUP, self._pulse):
            yield [group[0].id], reports


def _groups(targets: list[Target]) -> list[list[Target]]:
    """The largest first, so that no core is left with a long one at the end."""
    by_function: dict[tuple[str, str, str], list[Target]] = {}
    for target in targets:
        by_function.setdefault((target.file, target.owner, target.function), []).append(target)
    groups = [
        members[start : start + _MOST_IN_A_GROUP]
        for members in by_function.values()
        for start in range(0, len(members), _MOST_IN_A_GROUP)
    ]
    return sorted(groups, key=len, reverse=True)
