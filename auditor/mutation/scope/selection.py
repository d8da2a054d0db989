"""The stage between planting and judging."""

from __future__ import annotations

from auditor.core import Mutant, Scope
from auditor.mutation.scope.changes import changed_lines
from auditor.mutation.scope.git import fork_point
from auditor.mutation.scope.shards import take_shard
from auditor.project import Project


def select_mutants(project: Project, mutants: list[Mutant]) -> tuple[list[Mutant], Scope]:
    """The planted mutants that this audit is to judge, in their order."""
    if project.since is not None:
        changed = changed_lines(project.root, fork_point(project.root, project.since), project.sources)
        mutants = [m for m in mutants if not changed[m.file].isdisjoint(range(m.line, m.end_line + 1))]
    if project.shard is None:
        return mutants, Scope(project.since)
    shard = take_shard(project, mutants, *project.shard)
    return [mutant for mutant in mutants if mutant.id in shard.positions], Scope(project.since, shard)
