"""The report format of Stryker, which its viewer and its dashboard read."""

from __future__ import annotations

import json
from typing import Any

from auditor.core import Mutant, grouped
from auditor.reporting.diff import Sources
from auditor.reporting.gaps import gaps_of, shows_places
from auditor.reporting.wording import FAIR_SCORE, GOOD_SCORE, headline
from auditor.results import Result

_STATUSES = {
    "killed": "Killed",
    "timeout": "Timeout",
    "survived": "Survived",
    "no-coverage": "NoCoverage",
    "equivalent": "Ignored",
    "ignored": "Ignored",
    "error": "RuntimeError",
}


def render(result: Result) -> bytes:
    sources = Sources(result)
    mutants = result.mutants if shows_places(result) else []
    by_file = grouped(mutants, lambda mutant: mutant.file)
    diagnoses = {gap.mutant.id: gap.diagnosis for gap in gaps_of(result)}
    files = {}
    for file in result.files:
        lines = sources.lines(file.path)
        entries = [_mutant(result, mutant, lines, diagnoses.get(mutant.id)) for mutant in by_file.get(file.path, ())]
        # The viewer ends a line at "\n" only.
        files[file.path] = {"language": "python", "source": "".join(f"{line}\n" for line in lines), "mutants": entries}
    killers = sorted({test for mutant in mutants for test in mutant.killed_by})
    test_files: dict[str, dict[str, list[dict[str, str]]]] = {}
    for test in killers:
        path, _, name = test.partition("::")
        test_files.setdefault(path, {"tests": []})["tests"].append({"id": test, "name": name or path})
    report = {
        "schemaVersion": "2",
        "thresholds": {"high": GOOD_SCORE, "low": FAIR_SCORE},
        "framework": {"name": "audit", "version": result.tool_version},
        # The format has no headline, and this is its one place for a tool's own data.
        "config": {"headline": headline(result), "score": result.score, "score_unfiltered": result.score_unfiltered},
        "files": files,
    }
    return json.dumps(report | ({"testFiles": test_files} if test_files else {})).encode() + b"\n"


def _mutant(result: Result, mutant: Mutant, lines: list[str], diagnosis: str | None) -> dict[str, Any]:
    note = result.operators.get(mutant.operator)
    reason = f"Equivalent: {mutant.reason or 'it cannot matter'}" if mutant.status == "equivalent" else mutant.reason
    optional = {"description": note and note.summary, "statusReason": reason or diagnosis, "killedBy": mutant.killed_by}
    return {
        "id": mutant.id,
        "mutatorName": mutant.operator,
        "replacement": mutant.replacement,
        "status": _STATUSES[mutant.status],
        "location": {
            "start": _position(lines, mutant.line, mutant.column),
            "end": _position(lines, mutant.end_line, mutant.end_column),
        },
    } | {name: value for name, value in optional.items() if value}


def _position(lines: list[str], line: int, column: int) -> dict[str, int]:
    """The viewer counts UTF-16 units, of which an emoji takes two."""
    before = lines[line - 1][: column - 1] if 1 <= line <= len(lines) else ""
    return {"line": line, "column": column + sum(char > "\uffff" for char in before)}
