"""From the traced run: what runs before the first test, and for whose sake."""

from __future__ import annotations

from collections.abc import Iterable

from auditor.engine.baseline import Baseline
from auditor.engine.vetting import Candidate
from auditor.worker.protocol import BEFORE_TESTS, BUILDING, COLLECTING, Lines

Homes = list[tuple[str, str]]  # the modules and names that hold a value


class EarlyRuns:
    def __init__(self, baseline: Baseline, *, are_reads_seen: bool) -> None:
        """`are_reads_seen` is false where the project may come by a module's values without using their names."""
        trace, imported = baseline.traced.first("trace"), baseline.traced.first("imported")
        self.harmless: set[str] = set()  # the ids of mutants that run early, but change no value there
        self._files = trace["files"] if trace else {}
        self._tables = trace["tables"] if trace and are_reads_seen else {}
        self._leaking = set(imported["leaking"] if imported else ())
        self._acting_files: list[str] = imported["acting_files"] if imported else []
        self._test_files = [case.file or "" for case in baseline.cases]

    def contexts(self, path: str, lines: Lines) -> set[str]:
        before = self._files.get(path, {}).get("before", {})
        return {context for line in range(lines[0], lines[1] + 1) for context in before.get(str(line), ())}

    def only_collected_by(self, candidate: Candidate) -> set[str] | None:
        """The test files, where the mutant runs early only in collecting them, and leaves nothing for others."""
        contexts = self.contexts(candidate.mutant.file, candidate.reach)
        if candidate.default or candidate.constant or contexts & self._leaking:
            return None
        is_all = all(context.startswith(COLLECTING) for context in contexts)
        return {context.removeprefix(COLLECTING) for context in contexts} if is_all else None

    def table(self, candidate: Candidate) -> dict[str, Homes]:
        """By name, for a table that nothing but its own statements and tests ever read."""
        if not candidate.table:
            return {}
        path = candidate.mutant.file
        contexts = self.contexts(path, candidate.reach)
        if candidate.mutant.function == "<module>":
            contexts.discard(BEFORE_TESTS)  # The step from one statement to the next counts for the lines of both.
        homes = {name: self._tables.get(path, {}).get(name, {}).get("homes") for name in candidate.table}
        return homes if contexts == {BUILDING + path} and all(homes.values()) else {}

    def table_readers(self, candidate: Candidate) -> Iterable[int]:
        return (test for name in candidate.table for test in self._tables[candidate.mutant.file][name]["tests"])

    def names_on_the_way(self, tests: Iterable[int]) -> list[str]:
        """Of the files and folders that pytest must enter for these tests to find what they would in the suite."""
        paths = {*self._acting_files, *map(self._test_files.__getitem__, tests)}
        return [] if "" in paths else sorted({name for path in paths for name in path.split("/")})
