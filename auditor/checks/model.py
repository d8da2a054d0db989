"""What the evidence checks hand to later stages. A test is named by its index in `baseline.cases`."""

from __future__ import annotations

from dataclasses import dataclass, field

from auditor.core import CaseRecord, Finding, ImportGraph
from auditor.execution import Baseline

# Why a test is not sound, where no finding code says it: it calls the subject and asserts, yet accepts wrong values.
INSENSITIVE = "insensitive"


@dataclass(frozen=True)
class Flaw:
    """Why a test proves nothing."""

    code: str  # a finding code, or INSENSITIVE
    reason: str  # completes a sentence that begins with the test's id
    evidence: str | None = None
    file: str | None = None  # where that is not the test's own place
    line: int | None = None
    remedy: str | None = None  # where the usual one for its code does not fit


@dataclass(frozen=True)
class Evidence:
    baseline: Baseline  # without the tests that earn no kills
    findings: list[Finding]
    cases: list[CaseRecord]
    junit_xml: str  # of our own run
    sound: frozenset[int]
    unsound: dict[int, Flaw]  # every other test
    repeats: list[list[int]] = field(default_factory=list)  # each group is one case, run several times
    callers: frozenset[int] = frozenset()  # they really called the subject
    import_graph: ImportGraph = field(default_factory=ImportGraph)

    @property
    def collection(self) -> list[str]:
        return [case.id for case in self.cases]

    @property
    def distinct_sound(self) -> frozenset[int]:
        """The sound tests, with one for each group of repeats."""
        return self.sound.difference(*([i for i in group if i in self.sound][1:] for group in self.repeats))
