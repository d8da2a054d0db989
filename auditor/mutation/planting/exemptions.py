"""Mutants that the tree itself asks us to leave out, as against those that we find not worth running."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from auditor.core import InputError, Mutant
from auditor.mutation.catalog.mutmut_types import operators_of_types
from auditor.project import Project

PRAGMA = "pragma: no mutate"
PATTERN = "do_not_mutate_patterns"
TYPE = "disable_mutation_types"
_DISMISSED = "dismissed: "

_MOST_NAMED = 10


@dataclass(frozen=True)
class Exemptions:
    """What mutmut's settings leave out."""

    patterns: tuple[re.Pattern[str], ...] = ()
    operators: frozenset[str] = frozenset()


def exemptions_of(project: Project) -> Exemptions:
    if not project.honours_pragmas:
        return Exemptions()
    return Exemptions(tuple(map(_compiled, project.unmutated_patterns)), operators_of_types(project.unmutated_types))


def is_exempt(mutant: Mutant) -> bool:
    reason = mutant.reason or ""
    return mutant.status == "ignored" and (reason in (PRAGMA, PATTERN, TYPE) or reason.startswith(_DISMISSED))


def unignored(mutants: Iterable[Mutant]) -> list[Mutant]:
    """Copies that await a verdict, so that they can be vetted."""
    return [replace(mutant, status="error", reason=None) for mutant in mutants]


def dismiss(mutants: Sequence[Mutant], reasons: Mapping[str, str]) -> list[str]:
    """Sets them aside, and returns a notice of the ids that name none of them."""
    for mutant in mutants:
        if mutant.id in reasons and mutant.status != "ignored":
            mutant.status, mutant.reason = "ignored", _DISMISSED + reasons[mutant.id]
    if not (stale := sorted(set(reasons).difference(mutant.id for mutant in mutants))):
        return []
    ids = ", ".join(stale[:_MOST_NAMED]) + ", ..." * (len(stale) > _MOST_NAMED)
    return [
        f"[tool.audit.dismiss] names no mutant of this audit with {ids}. "
        "Unless that code was left out this time, it has changed, and the dismissal can go."
    ]


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(
            f"mutmut's `{PATTERN}` has {pattern!r}, which is no regular expression: {error}.",
            "Put a backslash before a bracket or other sign that is meant literally.",
        ) from None
