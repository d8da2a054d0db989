"""Dealing mutants out to shards, the same way on every machine."""

from __future__ import annotations

import hashlib
import heapq
import json
from collections.abc import Sequence

from auditor.core import Mutant, Shard, grouped
from auditor.project import Project
from auditor.version import __version__


def take_shard(project: Project, mutants: Sequence[Mutant], index: int, count: int) -> Shard:
    """A function stays whole, since the advice about it looks at all of its mutants."""
    groups = grouped(mutants, lambda m: (m.file, m.function, m.line if m.function == "<module>" else 0))
    loads = [(0, number) for number in range(1, count + 1)]
    taken: set[str] = set()
    for group in sorted(groups.values(), key=_work, reverse=True):
        load, number = loads[0]
        heapq.heapreplace(loads, (load + _work(group), number))
        if number == index:
            taken.update(mutant.id for mutant in group)
    positions = {mutant.id: position for position, mutant in enumerate(mutants) if mutant.id in taken}
    return Shard(index, count, _fingerprint(project, mutants), positions)


def _work(mutants: Sequence[Mutant]) -> int:
    return sum(mutant.status != "ignored" for mutant in mutants)


def _fingerprint(project: Project, mutants: Sequence[Mutant]) -> str:
    """Leaves out what differs between the machines of one audit, such as the project's place and the job count."""
    paths = sorted({*project.test_files, *(source.path for source in (*project.sources, *project.excluded))})
    files = {path: hashlib.sha256(project.read(path)).hexdigest() for path in paths}
    facts = [__version__, files, project.pytest_args, project.fail_under, [(m.id, m.reason) for m in mutants]]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()
