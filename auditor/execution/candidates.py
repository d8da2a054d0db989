"""From the source to the mutants that await a verdict."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from auditor.core import Finding, InputError, Mutant, OperatorNote, Scope
from auditor.execution.vetting import Candidate, vet
from auditor.mutation import dismiss, select_mutants
from auditor.project import Project

if TYPE_CHECKING:
    from auditor.mutation import Catalog


@dataclass(frozen=True)
class Planting:
    """Every mutant, and the candidates among them that await a verdict."""

    mutants: list[Mutant]
    candidates: list[Candidate]
    findings: list[Finding]
    operators: dict[str, OperatorNote]
    scope: Scope = field(default_factory=Scope)
    notices: list[str] = field(default_factory=list)


def plant_and_vet(project: Project, catalog: Catalog) -> Planting:
    # Imported only now, so that loading libcst overlaps with the start of the workers.
    from auditor.mutation import plant

    planted = plant(project.sources, catalog, honour_pragmas=project.honours_pragmas)
    selected, scope = select_mutants(project, planted.mutants)
    notices = dismiss(planted.mutants, project.dismissed if project.honours_pragmas else {})
    vetted = vet(project, selected)
    unparsable = {path: (None, message) for path, message in planted.unparsable.items()} | vetted.unparsable
    used = {mutant.operator for mutant in vetted.mutants}
    operators = {name: note for name, note in catalog.notes().items() if name in used}
    findings = _unparsable_findings(project, unparsable)
    return Planting(vetted.mutants, vetted.candidates, findings, operators, scope, notices)


def plant_nothing(project: Project) -> Planting:
    return Planting([], [], _unparsable_findings(project, vet(project, []).unparsable), {})


def _unparsable_findings(project: Project, unparsable: dict[str, tuple[int | None, str]]) -> list[Finding]:
    remedy = f"Mend the syntax, choose a newer Python than {project.python} with --python, or exclude the file."
    findings = [
        Finding(
            code="unparsable-file",
            severity="warning",
            message=f"{path} cannot be parsed, so it is not audited.",
            file=path,
            line=line,
            evidence=message,
            remedy=remedy,
        )
        for path, (line, message) in unparsable.items()
    ]
    if len(findings) == len(project.sources):
        first = findings[0]
        where = f"{first.file}, line {first.line}" if first.line else first.file
        raise InputError(f"No source file can be parsed. {where}: {first.evidence}", remedy)
    return findings
