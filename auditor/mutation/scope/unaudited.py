"""The source files that get no mutants, and whose fault that is."""

from __future__ import annotations

from collections.abc import Iterable

from auditor.core import UnauditedFile
from auditor.project import Project, SourceFile


def unaudited_files(
    project: Project, invalid: Iterable[str] = (), unplanted: Iterable[str] = ()
) -> list[UnauditedFile]:
    """Those that could not be read, those that Python refuses, and those that libcst does."""
    is_invalid = {finding.file: _is_undecodable(project, finding.file) for finding in project.findings if finding.file}
    is_invalid |= dict.fromkeys(unplanted, False) | dict.fromkeys(invalid, True)
    return [UnauditedFile(*item) for item in sorted(is_invalid.items())]


def _is_undecodable(project: Project, path: str) -> bool:
    """As against too large for us, or closed to us."""
    try:
        SourceFile.decode(path, project.read(path))
    except (SyntaxError, ValueError, LookupError):
        return True
    return False
