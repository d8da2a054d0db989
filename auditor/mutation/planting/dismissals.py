"""Mutants that the project's owner has judged not to matter."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from auditor.core import Mutant

_MOST_NAMED = 10


def dismiss(mutants: Sequence[Mutant], reasons: Mapping[str, str]) -> list[str]:
    """Sets them aside, and returns a notice of the ids that name none of them."""
    for mutant in mutants:
        if mutant.id in reasons:
            mutant.status, mutant.reason = "ignored", f"dismissed: {reasons[mutant.id]}"
    if not (stale := sorted(set(reasons).difference(mutant.id for mutant in mutants))):
        return []
    ids = ", ".join(stale[:_MOST_NAMED]) + ", ..." * (len(stale) > _MOST_NAMED)
    return [
        f"[tool.audit.dismiss] names no mutant of this audit with {ids}. "
        "Unless that code was left out this time, it has changed, and the dismissal can go."
    ]
