"""A mutant without a verdict earns nothing. Where that costs the candidate something, there is no grade."""

from __future__ import annotations

from dataclasses import replace

import msgspec

from auditor.classroom.grading.facts import Facts, is_like
from auditor.classroom.grading.scoring import Rulings, passes, score
from auditor.classroom.packets.model import Packet
from auditor.core import CannotAudit, plural, with_status


def require_judgement(packet: Packet, facts: Facts, rulings: Rulings | None = None) -> None:
    lost = with_status(facts.mutants, "error")
    # With a flaky test, no run can be believed; that is the submission's doing.
    if not lost or any(finding.code == "flaky-test" for finding in facts.findings):
        return
    worst, best = (score(packet, each, rulings or {})[0] for each in (facts, _at_best(packet, facts)))
    is_wrong = facts.counterexamples and packet.task.wrong_solution_fails
    is_doomed = is_wrong or any(finding.severity == "error" for finding in facts.findings)
    if not is_doomed and (worst.points, passes(worst)) != (best.points, passes(best)):
        cause = "the cause is withheld, since it could quote the reference" if worst.hides_source else lost[0].reason
        raise CannotAudit(
            f"The grade depends on {plural(len(lost), 'mutant')} that could not be judged, such as {lost[0].id} "
            f"({lost[0].file}:{lost[0].line}): {cause}",
            "Remove that cause, and grade the submission again.",
        )


def _at_best(packet: Packet, facts: Facts) -> Facts:
    """As if each had been killed, and by a test that could not meet the named bug which it is like."""
    substitutes = {
        name: ("", mutant)
        for name, bug in packet.bugs.items()
        if facts.left_out or packet.behaviours[bug.breaks[0]].cli
        for mutant in with_status(facts.mutants, "error")
        if is_like(packet, mutant, name)
    }
    mutants = [msgspec.structs.replace(m, status="killed") if m.status == "error" else m for m in facts.mutants]
    return replace(facts, mutants=mutants, substitutes={**substitutes, **facts.substitutes})
