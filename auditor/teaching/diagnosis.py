"""Saying why each undetected mutant lived. It changes no status."""

from __future__ import annotations

from collections.abc import Sequence

from auditor.engine.baseline import Baseline
from auditor.engine.bench import Bench
from auditor.engine.judge import Judge
from auditor.engine.vetting import Candidate
from auditor.teaching.explaining import explain_difference, explain_sameness
from auditor.teaching.exposure import Exposures
from auditor.teaching.observing import THOROUGH, USUAL, Observatory
from auditor.teaching.syntax import Syntax
from auditor.teaching.unreached import explain_unreached


def diagnose(
    bench: Bench,
    baseline: Baseline,
    judge: Judge,
    candidates: Sequence[Candidate],
    syntax: Syntax,
    *,
    thorough: bool = False,
) -> None:
    """Sets `diagnosis`, `explanation` and `suggestion`."""
    known = judge.reach_map
    finder = Exposures(bench.project, known)
    exposures = {c.mutant.id: finder.of(c, syntax.change(c)) for c in candidates if c.mutant.status == "survived"}
    observatory = Observatory(bench, baseline, judge, THOROUGH if thorough else USUAL)
    observed = observatory.watch(list(exposures.values()))
    differences = {id: difference for id, each in observed.items() if (difference := each["difference"])}
    unwatched = [each for id, each in exposures.items() if id not in observed and each.tests]
    differences |= observatory.compare_imports(unwatched)
    for candidate in candidates:
        mutant = candidate.mutant
        if mutant.id in differences:
            lead = explain_difference(differences[mutant.id], baseline.cases)
        elif mutant.id in exposures:
            seen = observed.get(mutant.id)
            lead = explain_sameness(exposures[mutant.id], seen, syntax.change(candidate), known.writers)
        elif mutant.status == "no-coverage":
            lead = explain_unreached(mutant, syntax.change(candidate), known)
        else:
            continue
        mutant.diagnosis, mutant.explanation, mutant.suggestion = lead.diagnosis, lead.explanation, lead.task or None
