"""Results stored before they told of filtered mutants and unaudited files."""

from __future__ import annotations

import sys
from pathlib import Path

from msgspec.structs import replace

from auditor.core import AuditError, Filtered, Mutant, UnauditedFile
from auditor.execution import vet
from auditor.mutation import is_exempt, unignored
from auditor.project import Project, SourceFile
from auditor.results.model import Result
from auditor.results.verdict import with_scores, with_verdict


def upgrade(result: Result) -> Result:
    """Works out what the rest of the result implies. A pass that rested on unjudged work is judged again."""
    # Only Python's own complaint has a line.
    unparsable = (finding for finding in result.findings if finding.code == "unparsable-file")
    unaudited = [UnauditedFile(finding.file, finding.line is not None) for finding in unparsable if finding.file]
    result = replace(result, unaudited=unaudited if result.holds_audit else [], filtered=_filtered(result))
    result = replace(with_scores(result), score=result.score)
    return with_verdict(result) if result.verdict == "pass" and not result.grade else result


def _filtered(result: Result) -> Filtered:
    reason = result.setup.source_reason
    has_every_file = "excluded by the settings" not in reason and not reason.startswith("from [")
    exempt = list(filter(is_exempt, result.mutants))
    try:
        return Filtered(_count(result, exempt) if exempt else 0, has_every_file or result.command != "mutate")
    except (LookupError, AuditError):  # At hint level 1 it holds no code.
        return Filtered(0, is_complete=False)


def _count(result: Result, exempt: list[Mutant]) -> int:
    """A pragma then also stood as the reason of duplicates, and of what does not compile."""
    sources = {file.path: SourceFile(file.path, file.text, "utf-8") for file in result.files}
    distinct = {(mutant.file, hash(sources[mutant.file].with_mutant(mutant))): mutant for mutant in exempt}
    # Our own Python compiles them: the one that a stored result names could be any program.
    project = Project(
        root=Path.cwd(),
        files=(),
        sources=tuple(sources[path] for path in {mutant.file for mutant in exempt}),
        test_files=(),
        import_roots=(),
        source_labels=(),
        source_reason="",
        python=Path(sys.executable),
        python_reason="",
    )
    return len(vet(project, unignored(distinct.values())).candidates)
