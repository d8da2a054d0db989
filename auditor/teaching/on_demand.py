"""A closer look at one survivor after its audit, as `audit show` takes."""

from __future__ import annotations

from collections.abc import Sequence

from auditor.engine.baseline import PendingBaseline
from auditor.engine.judge import Judge
from auditor.engine.reach import ReachMap
from auditor.engine.vetting import Candidate
from auditor.observer import Observer
from auditor.pipeline import working_bench
from auditor.project.model import Project
from auditor.teaching.diagnosis import diagnose
from auditor.teaching.syntax import Syntax


def look_closer(project: Project, candidates: Sequence[Candidate], observer: Observer) -> None:
    """Diagnoses again, with larger bounds, those whose diagnosis is unknown."""
    if unknown := [candidate for candidate in candidates if candidate.mutant.diagnosis == "unknown"]:
        observer.stage("Finding out why it survived")
        with working_bench(project) as bench:
            baseline = PendingBaseline(bench).result()
            judge = Judge(bench, baseline, ReachMap(project, baseline))
            diagnose(bench, baseline, judge, unknown, Syntax(), thorough=True)
