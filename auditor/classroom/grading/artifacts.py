"""The files that back a grade up. They come from the result alone, so the candidate's view holds for them too."""

from __future__ import annotations

import json
import os
from pathlib import Path

import msgspec

from auditor.checks import write_junit
from auditor.core import CannotAudit, InputError, one_line, write_atomically
from auditor.reporting import Sources
from auditor.results import Result, to_json


def make_folder(folder: Path, *, submission: Path) -> None:
    """Before the work starts, so that a wrong path costs nothing."""
    if Path(os.path.realpath(folder)).is_relative_to(os.path.realpath(submission)):
        raise InputError(f"{folder} lies inside the submission, which is never changed.", "Give --artifacts another.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make {folder}: {error.strerror}.", "Give --artifacts a folder.") from None


def write_artifacts(result: Result, folder: Path) -> None:
    assert result.grade
    provenance = {"task": result.grade.task, "hashes": result.grade.hashes, "versions": result.grade.versions}
    files = {
        "result.json": to_json(result),
        "provenance.json": _json(provenance),
        "junit.xml": _utf8(write_junit(result.cases)),
        "collection.txt": _utf8("".join(f"{one_line(case.id)}\n" for case in result.cases)),
        "import-graph.json": _json(result.import_graph),
        "mutants.diff": _utf8(_mutant_diffs(result)),
    }
    try:
        for name, content in files.items():
            write_atomically(folder / name, content)
    except OSError as error:
        raise CannotAudit(f"Cannot write to {folder}: {error.strerror}.", "Give --artifacts another folder.") from None


def _mutant_diffs(result: Result) -> str:
    sources, lines = Sources(result), []
    for mutant in result.mutants:
        diff = sources.diff(mutant)
        breaks = f", breaks {', '.join(mutant.breaks)}" if mutant.breaks else ""
        # An empty range is named by the line before it.
        old, new = (f"{diff.line - (not side)},{len(side)}" for side in (diff.removed, diff.added))
        lines += [f"# {mutant.id} {mutant.operator}: {mutant.status}{breaks}"]
        lines += [f"--- a/{mutant.file}", f"+++ b/{mutant.file}", f"@@ -{old} +{new} @@"]
        lines += [*(f"-{line}" for line in diff.removed), *(f"+{line}" for line in diff.added)]
    return "".join(f"{line}\n" for line in lines)


def _json(value: object) -> bytes:
    return json.dumps(msgspec.to_builtins(value), indent=2).encode("ascii") + b"\n"


def _utf8(text: str) -> bytes:
    return text.encode(errors="backslashreplace")
