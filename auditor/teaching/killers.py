"""Every test that catches each detected mutant."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from auditor.engine.baseline import Baseline
from auditor.engine.bench import Bench
from auditor.engine.judge import Judge
from auditor.engine.lane import Lane
from auditor.engine.vetting import Candidate
from auditor.observer import Observer
from auditor.result import DETECTED


def list_every_killer(
    bench: Bench, baseline: Baseline, judge: Judge, candidates: Sequence[Candidate], observer: Observer
) -> None:
    observer.stage("Running every covering test on every caught mutant")
    detected = [candidate for candidate in candidates if candidate.mutant.status in DETECTED]
    done = itertools.count(1)

    def list_killers(lane: Lane, candidate: Candidate) -> None:
        killers = [baseline.cases[index].id for index in judge.killers(lane, candidate)]
        candidate.mutant.killed_by = killers or candidate.mutant.killed_by
        observer.advance(next(done), len(detected))

    bench.map(list_killers, detected)
