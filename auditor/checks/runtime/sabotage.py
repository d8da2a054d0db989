"""What each test does when the subject returns wrong values of the right type."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from auditor.checks.inquiry import Inquiry, unfinished
from auditor.checks.static.tapping import Subject, tapped_files
from auditor.execution import Run
from auditor.worker.protocol.events import Found, Sabotaged, Ways
from auditor.worker.protocol.orders import SabotageOrder
from auditor.worker.shared import DRIFTING, WAYS

_PATIENCE = 4.0
_MOST_RUNS = 16
_MOST_HANGS = 3  # The tests that are left after these get the benefit of the doubt.


@dataclass
class Reaction:
    called: bool = False
    noticed: bool = False
    by_a_check: bool = False  # and not only by tripping over the value
    compares_calls: bool = False  # it fails only where equal calls give unequal results
    calls: str | None = None  # a digest of its calls and their true results
    is_known: bool = False  # it was tried in every way that it had to be
    follows_early_calls: bool = False  # the subject was called before it began


def sabotage(inquiry: Inquiry, subject: Subject, tests: list[int], doubted: Collection[int]) -> dict[int, Reaction]:
    """A doubted test is tried on after it has tripped, until one of its checks fails."""
    files = tapped_files(inquiry.outlines, subject)
    reactions = {index: Reaction() for index in tests}
    ways, waiting, repeaters = [*WAYS, DRIFTING], list(tests), set[int]()
    hangs = 0
    for _ in range(_MOST_RUNS if files else 0):
        if not (ways and waiting) or hangs == _MOST_HANGS:
            break
        order = SabotageOrder(tests=inquiry.chosen(waiting), ways=ways, doubted=[*doubted], repeaters=sorted(repeaters))
        run = inquiry.start({"sabotage": order}, waiting, files=files, patience=_PATIENCE).result()
        _read(run, waiting, reactions, repeaters)
        if (stuck := unfinished(run)) is not None:
            reactions[stuck].called = reactions[stuck].noticed = True
            waiting.remove(stuck)
            hangs += run.exit_code is None
        else:
            ways = ways[len(event.ways) :] if (event := run.first(Ways)) else []
        waiting = [i for i in waiting if not (reactions[i].by_a_check if i in doubted else reactions[i].noticed)]
    for reaction in reactions.values():
        reaction.is_known = bool(files) and (reaction.noticed or not ways)
    return reactions


def _read(run: Run, tests: list[int], reactions: dict[int, Reaction], repeaters: set[int]) -> None:
    found, ways = run.first(Found), run.first(Ways)
    for index in set(tests).difference(found.indexes if found else ()):
        reactions[index].called = reactions[index].noticed = True  # A wrong value broke the import of its file.
    has_called = False
    for event in run.all(Sabotaged):
        reaction = reactions[event.index]
        reaction.called |= event.called
        reaction.follows_early_calls |= bool(ways and ways.early) or has_called
        has_called |= event.called
        if event.repeats:
            repeaters.add(event.index)
        if event.way == DRIFTING:
            reaction.compares_calls = event.deliberate and not reaction.noticed
            continue
        reaction.noticed |= event.noticed
        reaction.by_a_check |= event.deliberate
        if event.way == WAYS[0]:
            reaction.calls = event.calls
