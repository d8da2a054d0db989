"""Finding the mutants whose lines run at import or collection, but compute there just what the original does."""

from __future__ import annotations

from collections.abc import Sequence

from auditor.engine.baseline import Baseline
from auditor.engine.clock import Limit
from auditor.engine.lane import Lane
from auditor.engine.vetting import Candidate
from auditor.worker.protocol import Job

# The run costs about as much as one such mutant that survives.
WORTH_A_RUN = 8
_GRACE_SECONDS = 3.0
_SLOWDOWN_ALLOWED = 5


def may_lie_in_a_body(candidate: Candidate) -> bool:
    source, first = candidate.source, candidate.reach[0]
    before = source.text[source.line_starts[first - 1] : candidate.edit["start"]]
    return candidate.mutant.function != "<module>" or "lambda" in before


def harmless_at_import(lane: Lane, baseline: Baseline, candidates: Sequence[Candidate]) -> set[str]:
    """Their ids. A pytest that has collected the unchanged code is then as it would be with the mutant."""
    edits = {candidate.mutant.id: candidate.edit for candidate in candidates}
    job: Job = {"ignore": baseline.job()["ignore"], "probes": {"early_infection": {"edits": edits}}}
    found = lane.run("fresh", job, Limit(_GRACE_SECONDS + _SLOWDOWN_ALLOWED * baseline.run.seconds)).first("harmless")
    return set(found["ids"]) if found and found["collected"] == len(baseline.cases) else set()
