"""The search for the mutants of one function. They share each input, so that the original runs it only once."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from .checks import INDIRECT, Check
from .comparisons import Comparison, ComparisonLog
from .corpus import Corpus
from .duel import Duel, Find
from .running import Runner, Trace
from .surface import Surface
from .targets import Target, constants_of_file
from .terms import Program, Step
from .variation import Variation
from .writing import write_test

_INPUTS_TO_REPLAY = 150
_INPUTS_TO_REPLAY_AFTER_IMPORT = 600  # where coverage cannot say which of them matter
_PATIENCE_WITH_A_WEAK_WITNESS = 40
_MOST_STALLS = 8


@dataclass
class Quarry:
    target: Target
    duel: Duel
    inputs_left: int  # to make up for its sake
    parents: list[Trace] = field(default_factory=list)  # the inputs that come nearest to it
    nearness: float = -math.inf
    boundary: tuple[float, Trace, Comparison] | None = None  # the closest call of a comparison on its lines
    find: Find | None = None

    @property
    def is_open(self) -> bool:
        return self.inputs_left > 0 and not self.duel.is_spent and not (self.find and self.find.check.rank <= INDIRECT)


class Hunt:
    def __init__(self, runner: Runner, corpus: Corpus, surface: Surface, log: ComparisonLog, effort: int) -> None:
        self._runner = runner
        self._corpus = corpus
        self._surface = surface
        self._log = log
        self._effort = effort

    def run(self, targets: Sequence[Target]) -> list[dict[str, Any]]:
        """For each target, its witness or the number of inputs that were tried in vain."""
        random = Random(targets[0].id)
        quarries = [
            Quarry(target, Duel(self._runner, self._corpus, self._surface, target), self._effort) for target in targets
        ]
        for quarry in quarries:
            self._replay(quarry, [other.find for other in quarries if other.find], random)
        variation = Variation(self._corpus, self._surface, random)
        far_constants = constants_of_file(targets[0].file)
        while (pending := [quarry for quarry in quarries if quarry.is_open]) and self._runner.stalls < _MOST_STALLS:
            for quarry in pending:
                target = quarry.target
                variation.function, variation.owner = target.function, target.owner
                variation.values.constants = random.choice(
                    [target.nearest_constants] * 3 + [target.constants] * 2 + [far_constants]
                )
                variation.values.may_be_odd = quarry.inputs_left < self._effort // 2
                quarry.inputs_left -= 1
                if quarry.is_open and (trace := self._corpus.run(self._next_input(quarry, variation, random))):
                    is_new = self._corpus.keep_if_new(trace)
                    for other in filter(lambda other: other.is_open, pending):
                        self._consider(other, trace, is_promising=is_new or random.random() < 0.1)
                        self._try(other, trace)
        for quarry in quarries:
            self._try_constants(quarry)
        return list(self._reports(quarries))

    def _replay(self, quarry: Quarry, finds: list[Find], random: Random) -> None:
        quarry.find = next(filter(None, map(quarry.duel.shared, finds)), None)
        reaching = [trace for trace in self._corpus.traces if quarry.target.is_reached_by(trace.lines)]
        most = _INPUTS_TO_REPLAY if quarry.target.lines else _INPUTS_TO_REPLAY_AFTER_IMPORT
        for at in sorted(random.sample(range(len(reaching)), min(most, len(reaching)))):
            if not quarry.is_open:
                return
            self._try(quarry, reaching[at])
        for trace in self._corpus.traces if quarry.is_open else ():
            self._consider(quarry, trace, is_promising=True)

    def _try(self, quarry: Quarry, trace: Trace) -> None:
        to_beat = quarry.find.check.rank if quarry.find else math.inf
        if quarry.target.is_reached_by(trace.lines) and (find := quarry.duel.attempt(trace, to_beat)):
            quarry.find = find
            quarry.inputs_left = min(quarry.inputs_left, _PATIENCE_WITH_A_WEAK_WITNESS)

    def _try_constants(self, quarry: Quarry) -> None:
        """Last of all, since a test that only repeats a public constant says little."""
        for value in self._surface.values if not quarry.target.lines else ():
            if not quarry.find and not quarry.duel.is_spent:
                trace = self._runner.run(self._corpus.original, (Step(0, value),))
                quarry.find = quarry.duel.attempt(trace, math.inf) if trace.is_usable else None

    def _consider(self, quarry: Quarry, trace: Trace, *, is_promising: bool) -> None:
        """Keeps the input as a parent if none comes nearer to the mutant."""
        if trace.is_ill_typed:
            return
        nearness = _nearness(quarry.target, trace)
        if nearness > quarry.nearness:
            quarry.nearness, quarry.parents, quarry.boundary = nearness, [trace], None
        elif nearness == quarry.nearness and (is_promising or len(quarry.parents) < 8):
            quarry.parents.append(trace)
        if nearness == quarry.nearness:
            lines = quarry.target.lines if nearness == math.inf else quarry.target.function_lines
            for comparison in trace.comparisons:
                distance = comparison.distance if self._log.places[comparison.site] in lines else None
                if distance is not None and (not quarry.boundary or abs(distance) <= quarry.boundary[0]):
                    quarry.boundary = abs(distance), trace, comparison

    def _next_input(self, quarry: Quarry, variation: Variation, random: Random) -> Program:
        chance, is_reached = random.random(), quarry.nearness == math.inf
        if not quarry.parents or chance < (0.1 if is_reached else 0.3):
            return variation.fresh()
        if quarry.boundary and chance > 0.75:
            _, trace, comparison = quarry.boundary
            return (variation.towards(trace, comparison) if chance > 0.85 else None) or variation.of(trace)
        return variation.of(min(random.choices(quarry.parents, k=2), key=lambda trace: len(trace.asked)))

    def _reports(self, quarries: list[Quarry]) -> Iterator[dict[str, Any]]:
        """Takes the test that kills the most, again and again, so that few tests serve all."""
        found = [quarry for quarry in quarries if quarry.find]
        offers = list({id(quarry.find.trace): quarry.find for quarry in found if quarry.find}.values())
        kills = [{q.target.id: check for q in found if (check := _check_for(q, offer))} for offer in offers]
        pending = {quarry.target.id: quarry for quarry in found}
        while pending:
            offer, checks = max(zip(offers, kills, strict=True), key=lambda pair: len(pending.keys() & pair[1].keys()))
            served = [pending.pop(label).target for label in checks if label in pending]
            subject = served[0].owner if served[0].function in ("__init__", "__new__", "") else served[0].function
            written = write_test(offer.trace, offer.check, subject, self._surface)
            for target in served:
                check = checks[target.id]
                outcomes = {"original": check.original, "mutated": check.mutated}
                yield {"id": target.id, "call": written.call, "test": written.test, **outcomes}
        yield from ({"id": q.target.id, "inputs_tried": q.duel.inputs_tried} for q in quarries if not q.find)


def _check_for(quarry: Quarry, offer: Find) -> Check | None:
    find = quarry.find if quarry.find and quarry.find.trace is offer.trace else quarry.duel.shared(offer)
    return find.check if find and quarry.find and find.check.rank <= max(quarry.find.check.rank, INDIRECT) else None


def _nearness(target: Target, trace: Trace) -> float:
    """Infinite on the mutant's lines; in its function, the last line before them; a little for its class."""
    if target.lines and target.is_reached_by(trace.lines):
        return math.inf
    if entered := target.function_lines & trace.lines:
        return max((line for _, line in entered if line <= target.line), default=1)
    shapes = [shape for shape in trace.shapes.values() if target.owner in shape.ancestors]
    return 0.5 if shapes else 0
