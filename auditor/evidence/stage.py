"""The evidence checks, in order."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from auditor.engine.baseline import PendingBaseline
from auditor.engine.bench import Bench
from auditor.evidence.junit import write_junit
from auditor.evidence.model import Evidence, Flaw
from auditor.evidence.outcomes import case_records, outcome_findings

__all__ = ["Evidence", "PendingEvidence", "examine"]


class PendingEvidence:
    """Starts the checks at once, so that the caller can plant mutants meanwhile.

    `claims` is the author's closing report. `subject` holds the dotted names of the functions or classes that the
    tests are meant to check; by default that is all the sources.
    """

    def __init__(self, bench: Bench, *, claims: Path | None = None, subject: Sequence[str] = ()) -> None:
        self._bench = bench
        self._pending = PendingBaseline(bench)

    def result(self) -> Evidence:
        baseline = self._pending.result()
        cases = case_records(baseline)
        sound = frozenset(index for index in baseline.kept if cases[index].outcome == "passed")
        unsound = {
            index: Flaw("failing-tests" if index in baseline.left_out else "skipped-tests", "does not pass")
            for index in range(len(cases))
            if index not in sound
        }
        findings = list(outcome_findings(self._bench.project, baseline))
        return Evidence(baseline, findings, cases, write_junit(cases), sound, unsound, callers=sound)


def examine(bench: Bench, *, claims: Path | None = None, subject: Sequence[str] = ()) -> Evidence:
    return PendingEvidence(bench, claims=claims, subject=subject).result()
