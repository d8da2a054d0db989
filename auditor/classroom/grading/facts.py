"""All that was observed of a submission. The grade follows from this and the packet, with no further run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from auditor.classroom.packets.model import Packet
from auditor.core import Coverage, Finding, Mutant


@dataclass(frozen=True)
class Facts:
    """Tests are named by id. Those that came with the starter appear nowhere."""

    findings: Sequence[Finding]
    counterexamples: Mapping[str, str]  # by behaviour; none for those that are right
    has_run: bool = True  # false where there was no solution to run anything on
    collected: int = 0
    sound: Sequence[str] = ()  # one for each distinct case
    unsound: Mapping[str, str] = field(default_factory=dict)  # a sentence for each other test
    shipped: int = 0  # how many of the tests came with the task
    # Distinct cases that accept a wrong result and still catch a named bug, such as one that changes the input.
    side_checks: Sequence[str] = ()
    callers: int = 0
    catchers: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by named bug
    left_out: Sequence[str] = ()  # they fail on the reference
    # By uncaught bug: a test that could not meet it, and a mutant like it which that test kills.
    substitutes: Mapping[str, tuple[str, Mutant]] = field(default_factory=dict)
    mutants: Sequence[Mutant] = ()
    coverage: Coverage = field(default_factory=Coverage)
    invalid_files: Sequence[str] = ()  # of the solution; neither mutants nor coverage tell of them

    def has_earned(self, bug: str) -> bool:
        return bool(self.catchers.get(bug)) or bug in self.substitutes


def bugs_about(packet: Packet, behaviour: str) -> list[str]:
    return [name for name, bug in packet.bugs.items() if bug.breaks[0] == behaviour]


def breaks_only(packet: Packet, mutant: Mutant, behaviour: str) -> bool:
    return packet.specific(mutant.breaks or ()) == {behaviour}


def is_like(packet: Packet, mutant: Mutant, bug: str) -> bool:
    """It breaks what the bug is about, and nothing that the bug leaves alone: no other kind of test kills it."""
    declared, broken = packet.bugs[bug].breaks, packet.specific(mutant.breaks or ())
    return declared[0] in broken and broken <= set(declared)
