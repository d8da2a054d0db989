"""The stage between judging and scoring."""

from __future__ import annotations

from collections.abc import Sequence

from auditor.core import UNDETECTED, Observer
from auditor.engine import Judge
from auditor.execution import Bench, Candidate


def study_survivors(bench: Bench, judge: Judge, candidates: Sequence[Candidate], observer: Observer) -> None:
    """Sets aside the undetected mutants that cannot matter, and diagnoses the rest."""
    if not (undetected := [candidate for candidate in candidates if candidate.mutant.status in UNDETECTED]):
        return
    # Imported only now, since a strong suite needs none of it.
    from auditor.survivors.diagnosis.stage import diagnose
    from auditor.survivors.equivalence import mark_equivalent
    from auditor.survivors.syntax import Syntax

    observer.stage("Finding out why mutants survived")
    mark_equivalent(undetected, syntax := Syntax())
    diagnose(bench, judge, undetected, syntax, thorough=bench.project.explain)
