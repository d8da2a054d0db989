"""From the traced run: what runs before the first test, and for whose sake."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Literal

from auditor.engine.baseline import Baseline
from auditor.engine.vetting import Candidate
from auditor.project.model import Project
from auditor.worker.protocol import BEFORE_TESTS, BUILDING, COLLECTING, Lines

Homes = list[tuple[str, str]]  # the modules and names that hold a value

_PART = rb"(?:\.\w+|\[[^\n]*\])"
_SETTING = (
    rb"(?:\.NAME|\bNAME%b+) *=(?!=)|\bglobal\b.*\bNAME\b|\bsetattr\(.*\bNAME\b"
    rb"|\bNAME%b*\.(?:update|clear|add|setdefault|discard|remove|pop|sort)\("
) % (_PART, _PART)


class EarlyRuns:
    def __init__(self, project: Project, baseline: Baseline, *, are_reads_seen: bool) -> None:
        """`are_reads_seen` is false where the project may come by a module's values without using their names."""
        trace, imported = baseline.traced.first("trace"), baseline.traced.first("imported")
        self.harmless: set[str] = set()  # the ids of mutants that run early, but change no value there
        self._project = project
        self._set_again: dict[str, bool] = {}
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

    def table_users(self, candidate: Candidate, kind: Literal["tests", "writers"]) -> Iterable[int]:
        return (test for name in candidate.table for test in self._tables[candidate.mutant.file][name][kind])

    def may_be_set_again(self, name: str) -> bool:
        """Whether any text of the project looks as if it gave this name of a module or a class a value once more."""
        if name not in self._set_again:
            project, word = self._project, name.encode()
            pattern = re.compile(_SETTING.replace(b"NAME", re.escape(word)))
            paths = (*project.test_files, *(source.path for source in project.sources))
            self._set_again[name] = any(pattern.search(project.read(p)) for p in paths if word in project.words(p))
        return self._set_again[name]

    def names_on_the_way(self, tests: Iterable[int]) -> list[str]:
        """Of the files and folders that pytest must enter for these tests to find what they would in the suite."""
        paths = {*self._acting_files, *map(self._test_files.__getitem__, tests)}
        return [] if "" in paths else sorted({name for path in paths for name in path.split("/")})
