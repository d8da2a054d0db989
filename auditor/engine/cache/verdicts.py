"""Keeping each mutant's verdict with the source that it rests on."""

from __future__ import annotations

from collections import defaultdict

import msgspec

from auditor.engine.cache.database import Database
from auditor.engine.cache.fingerprint import digest
from auditor.engine.cache.outline import outline
from auditor.engine.cache.outside import Outside
from auditor.engine.cache.shelf import Shelf
from auditor.engine.plan import Plan
from auditor.engine.verdict import Verdict
from auditor.execution import Baseline, Reach, Trace, before
from auditor.project import Project

Function = tuple[str, str]  # a file and a qualified name


class VerdictCache:
    def __init__(
        self, database: Database, known: str, outside: Outside, project: Project, baseline: Baseline, trace: Trace
    ) -> None:
        """`known` is a digest of all in the tree that is not source, and of the settings."""
        self.reused = 0
        self._outside = outside
        self._trace = trace
        self._outlines = {source.path: outline(source) for source in project.sources}
        self._all_source = digest([(source.path, source.text) for source in project.sources])
        self._runners: dict[Function, Reach] = defaultdict(Reach)
        for path, file in self._outlines.items():
            for name, first, last in file.lines:
                self._runners[path, name] |= trace.runners(path, (first, last))
        skeletons = [(path, file.skeleton) for path, file in self._outlines.items()]
        self.shelf = Shelf(database, digest(known, skeletons, [case.place for case in baseline.cases], baseline.kept))

    def recall(self, plan: Plan) -> Verdict | None:
        if self._outside.unknown or not (entry := self.shelf.get(_key(plan))):
            return None
        verdict = msgspec.convert(entry["verdict"], Verdict)
        if entry["basis"] != self._basis(plan, verdict):
            return None
        self.reused += 1
        return verdict

    def keep(self, plan: Plan, verdict: Verdict) -> None:
        if verdict.status != "error" and plan.exposure:  # Without exposure it took no run.
            entry = {"verdict": msgspec.to_builtins(verdict), "basis": self._basis(plan, verdict)}
            self.shelf.put(_key(plan), entry, self._outside)

    def _basis(self, plan: Plan, verdict: Verdict) -> str:
        """Of a run that stayed in step with the trunk: what met the mutant, and what made the state that it met.

        The other tests have just passed on today's source, and have been seen to leave nothing behind.
        """
        tests = before(plan.exposure.tests.bit_length() if verdict.last is None else verdict.last + 1)
        exposed, earlier = plan.exposure.tests & tests, Reach(tests & ~plan.clean, at_import=True)
        if verdict.entered is None or earlier & self._trace.outsiders:
            return self._all_source
        functions = {function for function, runners in self._runners.items() if runners & earlier}
        functions |= {(path, name.partition(".<locals>")[0]) for path, name in verdict.entered}
        bodies = [(path, name, self._outlines[path].bodies.get(name)) for path, name in sorted(functions)]
        return digest(bodies, hex(exposed), hex(earlier.tests), plan.exposure.at_import, plan.exposure.after_tests)


def _key(plan: Plan) -> str:
    mutant = plan.candidate.mutant
    return digest(mutant.id, mutant.original, mutant.replacement)
