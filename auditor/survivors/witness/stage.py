"""Giving undetected mutants their witnesses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from auditor.core import UNDETECTED, CannotAudit, CaseRecord, Mutant, Observer, Witness, plural
from auditor.execution import Candidate, open_bench
from auditor.project import Project
from auditor.sandbox import unavailable
from auditor.survivors.witness.collecting import one_module
from auditor.survivors.witness.confirming import Claim, passes, upheld
from auditor.survivors.witness.searching import search

SEARCHING = "Searching for inputs that expose the survivors"


def explain(
    project: Project, candidates: Sequence[Candidate], cases: Sequence[CaseRecord], observer: Observer
) -> list[str]:
    """What `--explain` and `--write-tests` add to an audit. Returns notices."""
    notices = find_witnesses(project, candidates, cases, observer)
    if project.write_tests:
        notices += _write_tests(project, [candidate.mutant for candidate in candidates], project.write_tests)
    return notices


def find_witnesses(
    project: Project, candidates: Sequence[Candidate], cases: Sequence[CaseRecord], observer: Observer
) -> list[str]:
    """Sets `witness` or `inputs_tried` on the undetected ones. Returns notices; a failed search fails no audit."""
    undetected = [candidate for candidate in candidates if candidate.mutant.status in UNDETECTED]
    if not undetected:
        return []
    observer.stage(SEARCHING)
    try:
        with open_bench(_confined(project)) as bench:
            left_out = [case.id for case in cases if case.outcome in ("failed", "not-run")]
            found = search(bench, undetected, left_out, audit_size=len(candidates))
            observer.stage("Trying the tests that were written")
            claims = [_claim_of(one, witness) for one in undetected if (witness := found.witnesses.get(one.mutant.id))]
            confirmed = upheld(bench, claims)
    except CannotAudit as error:
        return [f"No witnesses were searched for. {error.cause}"]

    killed_by_test = defaultdict(list)
    for claim in confirmed:
        killed_by_test[claim.test].append(claim.candidate.mutant.id)
    for mutant in (claim.candidate.mutant for claim in confirmed):
        mutant.witness = witness = found.witnesses[mutant.id]
        witness.also_kills = [other for other in killed_by_test[witness.test] if other != mutant.id]
    for mutant in (candidate.mutant for candidate in undetected):
        mutant.inputs_tried = found.inputs_tried.get(mutant.id, 0)

    notices = []
    if found.trouble:
        missed = len(undetected) - len(found.witnesses) - len(found.inputs_tried)
        notices.append(
            f"The search for witnesses broke off for {missed} of {len(undetected)} mutants: {found.trouble}."
        )
    if claims and not confirmed:
        notices.append("The search found differences, but no test that was written for them held up in pytest.")
    return notices


def _write_tests(project: Project, mutants: Sequence[Mutant], path: Path) -> list[str]:
    """Returns notices, one of which says what was written."""
    witnesses = [mutant.witness for mutant in mutants if mutant.witness]
    if not witnesses:
        return [f"{path} was not written, since no mutant has a witness."]
    module = one_module(mutants)
    with open_bench(_confined(project)) as bench:
        pass_together = passes(bench, module)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(module)
    except OSError as error:
        raise CannotAudit(f"Cannot write the tests to {path}: {error.strerror}.", "Name another new file.") from None
    tests = plural(len({witness.test for witness in witnesses}), "test")
    notices = [f"Wrote {tests} for {plural(len(witnesses), 'mutant')} to {path}. Confirm each expected value."]
    if not pass_together:
        notices.append(f"The tests in {path} pass one by one but not together: the code keeps state between calls.")
    return notices


def _confined(project: Project) -> Project:
    """Made-up inputs are nobody's intent, so they get the strictest level that there is, and no allowed paths."""
    return replace(project, sandbox=project.sandbox or not unavailable(), allow_write=())


def _claim_of(candidate: Candidate, witness: Witness) -> Claim:
    return Claim(witness.test, candidate, may_hang=witness.mutated == "does not end")
