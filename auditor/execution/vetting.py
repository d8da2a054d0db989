"""Having the project's own Python compile every mutant, which runs none of the project's code."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from auditor.core import Mutant
from auditor.execution.launcher import BOOT_SCRIPT, cannot_start
from auditor.project import Project, SourceFile
from auditor.worker.protocol.orders import Edit, Lines, Swap, Unit, Vetting

_PATIENCE = 600


@dataclass(frozen=True)
class Candidate:
    """A mutant that compiles and is a change."""

    mutant: Mutant
    source: SourceFile
    edit: Edit
    reach: Lines
    unit: Unit = ()
    needs_import: bool = False

    @property
    def swap(self) -> Swap:
        return {"edit": self.edit, "unit": self.unit}

    def files(self) -> dict[str, bytes]:
        return {self.source.path: self.source.with_mutant(self.mutant).encode(self.source.encoding)}


@dataclass(frozen=True)
class Vetted:
    mutants: list[Mutant]  # without those that do not compile
    candidates: list[Candidate]
    unparsable: dict[str, tuple[int | None, str]]


def vet(project: Project, mutants: Sequence[Mutant]) -> Vetted:
    sources = {source.path: source for source in project.sources}
    pending = [mutant for mutant in mutants if mutant.status != "ignored" and _fits(mutant, sources[mutant.file])]
    edits = [_edit(mutant, sources[mutant.file]) for mutant in pending]
    order = {"texts": {path: source.text for path, source in sources.items()}, "edits": edits}
    try:
        worker = subprocess.run(
            [project.python, "-I", "-S", BOOT_SCRIPT, "vet"],
            input=json.dumps(order).encode(),
            capture_output=True,
            timeout=_PATIENCE,
        )
        reply = json.loads(worker.stdout)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise cannot_start(project, getattr(error, "strerror", None) or "It did not answer.") from None
    except ValueError:
        raise cannot_start(project, worker.stderr.decode(errors="replace")[-1000:] or "It is not Python.") from None

    candidates = []
    for mutant, edit, found in zip(pending, edits, reply["results"], strict=True):
        if found == "same":
            mutant.status, mutant.reason = "ignored", "compiles to the original"
        elif found != "invalid":
            candidates.append(Candidate(mutant, sources[mutant.file], edit, **msgspec.convert(found, Vetting)))
    valid = {id(candidate.mutant) for candidate in candidates}
    unparsable = {path: (line, message) for path, (line, message) in reply["unparsable"].items()}
    kept = [m for m in mutants if m.file not in unparsable and (m.status == "ignored" or id(m) in valid)]
    return Vetted(kept, candidates, unparsable)


def _edit(mutant: Mutant, source: SourceFile) -> Edit:
    start, end = source.span(mutant)
    return {"file": mutant.file, "start": start, "end": end, "text": mutant.replacement}


def _fits(mutant: Mutant, source: SourceFile) -> bool:
    """An upper-cased string may have a letter that the file's encoding lacks."""
    try:
        mutant.replacement.encode(source.encoding)
    except UnicodeEncodeError:
        return False
    return True
