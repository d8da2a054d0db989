"""The stage between judging and scoring."""

from __future__ import annotations

from collections.abc import Sequence

from auditor.engine.baseline import Baseline
from auditor.engine.bench import Bench
from auditor.engine.judge import Judge
from auditor.engine.vetting import Candidate
from auditor.observer import Observer
from auditor.result import UNDETECTED


def study_survivors(
    bench: Bench, baseline: Baseline, judge: Judge, candidates: Sequence[Candidate], observer: Observer
) -> None:
    """Sets aside the undetected mutants that cannot matter, and diagnoses the rest."""
    if not (undetected := [candidate for candidate in candidates if candidate.mutant.status in UNDETECTED]):
        return
    # Imported only now, since a strong suite needs none of it.
    from auditor.teaching.diagnosis import diagnose
    from auditor.teaching.equivalence import mark_equivalent
    from auditor.teaching.syntax import Syntax

    observer.stage("Finding out why mutants survived")
    mark_equivalent(undetected, syntax := Syntax())
    diagnose(bench, baseline, judge, undetected, syntax, thorough=bench.project.explain)
