"""Keeping each mutant's verdict with the functions that its deciding run entered."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from auditor.cache.database import Database
from auditor.cache.fingerprint import digest
from auditor.cache.outline import outline
from auditor.engine.baseline import Baseline
from auditor.engine.memory import Memory, Verdict
from auditor.engine.reach import ReachMap, Tests
from auditor.engine.vetting import Candidate
from auditor.project.model import Project

Function = tuple[str, str]  # a file and a qualified name


class VerdictCache(Memory):
    def __init__(self, database: Database, known: str, project: Project, baseline: Baseline, reach: ReachMap) -> None:
        """`known` is a digest of all that lies outside the source."""
        self.reused = 0
        self._database = database
        self._reach = reach
        self._outlines = {source.path: outline(source) for source in project.sources}
        self._all_source = digest([(source.path, source.text) for source in project.sources])
        self._tests_of: dict[Function, Tests] = {}
        at_import = []
        for path, file in self._outlines.items():
            for name, first, last in file.lines:
                found = reach.of(path, (first, last))
                self._tests_of[path, name] = self._tests_of.get((path, name), 0) | found.tests
                at_import += [(path, name)] if found.at_import else []
        skeletons = [(path, file.skeleton) for path, file in self._outlines.items()]
        suite = ([case.place for case in baseline.cases], baseline.kept, baseline.exit_code)
        self.context = digest(known, skeletons, at_import, suite, reach.is_complete)
        self._stored = database.load(self.context)

    def recall(self, candidate: Candidate, basis_of: Callable[[int | None], object]) -> Verdict | None:
        entry = self._stored.get(self._key(candidate))
        if entry is None:
            return None
        verdict = Verdict(*entry["verdict"])
        functions = None if entry["functions"] is None else [(path, name) for path, name in entry["functions"]]
        if entry["state"] != self._state(functions, basis_of(verdict.killer)):
            return None
        self.reused += 1
        return verdict

    def keep(
        self, candidate: Candidate, verdict: Verdict, basis: object, ran: Tests, entered: Iterable[Function] | None
    ) -> None:
        functions = self._dependencies(candidate, ran, entered)
        entry = {"verdict": list(verdict), "functions": functions, "state": self._state(functions, basis)}
        self._database.put(self.context, self._key(candidate), entry)

    def _dependencies(
        self, candidate: Candidate, ran: Tests, entered: Iterable[Function] | None
    ) -> list[Function] | None:
        """None stands for every character of the source."""
        if entered is None or ran & self._reach.outsiders or self._reach.import_is_opaque or self._reach.read_at_import:
            return None
        # What the tests cover unmutated is added for code that was compiled where the worker does not look.
        functions = {function for function, tests in self._tests_of.items() if tests & ran}
        functions |= {(path, name.partition(".<locals>")[0]) for path, name in entered}
        file = candidate.mutant.file
        functions.add((file, self._outlines[file].name_at(candidate.mutant.line) or ""))
        return sorted(functions & self._tests_of.keys())

    def _state(self, functions: list[Function] | None, basis: object) -> str:
        if functions is None:
            return digest(self._all_source, basis)
        return digest([self._outlines[path].bodies.get(name) for path, name in functions], basis)

    def _key(self, candidate: Candidate) -> str:
        mutant = candidate.mutant
        return digest(mutant.id, mutant.original, mutant.replacement)
