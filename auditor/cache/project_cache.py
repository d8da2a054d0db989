"""The cache as one audit sees it."""

from __future__ import annotations

import time
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from auditor.cache import fingerprint
from auditor.cache.database import Database
from auditor.project.model import Project
from auditor.result import Result

if TYPE_CHECKING:
    from auditor.cache.verdicts import VerdictCache
    from auditor.engine.baseline import Baseline
    from auditor.engine.reach import ReachMap

_RESULT = "result"
_AFRESH = "--no-cache works everything out afresh."


class ProjectCache:
    def __init__(self, project: Project, outputs: Collection[Path]) -> None:
        self._began = time.monotonic()
        self._project = project
        self._outputs = outputs
        self._database = Database(project.root)
        self._surroundings = fingerprint.surroundings(project, outputs)
        self._request = fingerprint.digest(self._surroundings, fingerprint.request(project))
        self._outside: list[str] | None = None
        self._outside_state = ""
        self._verdicts: VerdictCache | None = None

    def result(self) -> Result | None:
        """The result of the last audit, where nothing at all has changed since."""
        entry = self._database.load(self._request).get(_RESULT)
        if entry is None or entry["outside_state"] != fingerprint.of_paths(entry["outside"]):
            return None
        result = msgspec.convert(entry["result"], Result)
        result.seconds, result.setup.jobs = round(time.monotonic() - self._began, 2), self._project.jobs
        result.notices.append(f"Nothing has changed since this result was worked out. {_AFRESH}")
        return result

    def verdicts(self, baseline: Baseline, reach_map: ReachMap) -> VerdictCache | None:
        from auditor.cache.verdicts import VerdictCache

        trace = baseline.traced.first("trace")
        if trace is None or trace["uses_network"]:
            return None
        self._outside = trace["outside_files"]
        self._outside_state = fingerprint.of_paths(trace["outside_files"])
        known = fingerprint.digest(self._surroundings, self._outside_state)
        self._verdicts = VerdictCache(self._database, known, self._project, baseline, reach_map)
        return self._verdicts

    def keep(self, result: Result) -> None:
        is_steady = all(finding.code != "flaky-test" for finding in result.findings)
        is_whole = all(mutant.status != "error" for mutant in result.mutants)
        # What a git ref stands for is no part of the tree.
        if self._outside is not None and is_steady and is_whole and not self._project.since:
            entry = {
                "result": msgspec.to_builtins(result),
                "outside": self._outside,
                "outside_state": self._outside_state,
            }
            self._database.put(self._request, _RESULT, entry)
        if self._verdicts and (count := self._verdicts.reused):
            result.notices.append(f"Verdicts from earlier audits that still hold: {count:,}. {_AFRESH}")

    def close(self) -> None:
        if fingerprint.surroundings(self._project, self._outputs) != self._surroundings:
            # The tree was edited under the audit, so its copies may hold either version.
            self._database.discard([self._request, *([self._verdicts.context] if self._verdicts else [])])
        self._database.save(prune=True)
