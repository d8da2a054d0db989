"""A closer look at one survivor after its audit, as `audit show` takes."""

from __future__ import annotations

from collections.abc import Sequence

from auditor.core import Observer
from auditor.engine import Judge
from auditor.execution import Candidate, PendingBaseline, open_bench
from auditor.project import Project
from auditor.survivors.diagnosis.stage import diagnose
from auditor.survivors.syntax import Syntax


def look_closer(project: Project, candidates: Sequence[Candidate], observer: Observer) -> None:
    """Diagnoses again, with larger bounds, those whose diagnosis is unknown."""
    if unknown := [candidate for candidate in candidates if candidate.mutant.diagnosis == "unknown"]:
        observer.stage("Finding out why it survived")
        with open_bench(project) as bench:
            diagnose(bench, Judge(bench, PendingBaseline(bench).result(), []), unknown, Syntax(), thorough=True)
