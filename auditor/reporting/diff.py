"""A mutant as the whole lines that it takes out and puts in."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from auditor.core import Mutant, shared_length
from auditor.project import LINE_END
from auditor.results import Result

MAX_SIDE_LINES = 12


@dataclass(frozen=True)
class Diff:
    line: int  # of the first removed line, or of the line before which the added ones go
    removed: list[str]
    added: list[str]

    def signed_lines(self) -> list[tuple[str, str]]:
        """Without the indentation that they all share, and with a long side cut short."""
        removed, added = ([line.expandtabs(4) for line in side] for side in (self.removed, self.added))
        margin = min((len(line) - len(line.lstrip(" ")) for line in removed + added if line.strip(" ")), default=0)
        lines = []
        for sign, side in (("-", removed), ("+", added)):
            shown = side if len(side) <= MAX_SIDE_LINES + 1 else side[:MAX_SIDE_LINES]
            lines += [(sign, line[margin:]) for line in shown]
            if len(shown) < len(side):
                lines.append((sign, f"... {len(side) - len(shown):,} more lines"))
        return lines

    def text(self) -> str:
        return "\n".join(f"{sign} {line}" for sign, line in self.signed_lines())


class Sources:
    """The audited files of a result, split into lines on first use."""

    def __init__(self, result: Result) -> None:
        self._result = result
        self._lines: dict[str, list[str]] = {}

    @cached_property
    def _texts(self) -> dict[str, str]:
        return {file.path: file.text for file in self._result.files}

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            lines = LINE_END.split(self._texts.get(path, ""))
            self._lines[path] = lines if lines[-1] else lines[:-1]
        return self._lines[path]

    def diff(self, mutant: Mutant) -> Diff:
        lines = self.lines(mutant.file)
        before = after = ""
        if 1 <= mutant.line <= mutant.end_line <= len(lines):
            before = lines[mutant.line - 1][: mutant.column - 1]
            after = lines[mutant.end_line - 1][mutant.end_column - 1 :]
        removed = LINE_END.split(before + mutant.original + after)
        added = LINE_END.split(before + mutant.replacement + after)
        start = shared_length(removed, added)
        removed, added = removed[start:], added[start:]
        end = shared_length(removed[::-1], added[::-1])
        return Diff(mutant.line + start, removed[: len(removed) - end], added[: len(added) - end])
