"""Making and applying unified diffs."""

import difflib
import re
from collections.abc import Iterator

_NO_NEWLINE = "\n\\ No newline at end of file\n"
_HUNK = re.compile(r"^@@ -(\d+).*\n((?:[ +\\-].*\n)*)", re.MULTILINE)
_HUNK_LINE = re.compile(r"(.)(.*\n)(\\.*\n)?")


class PatchError(Exception):
    def __init__(self, hunk: int) -> None:
        self.hunk = hunk


def unified_diff(old: str, new: str, fromfile: str = "old", tofile: str = "new") -> str:
    lines = difflib.unified_diff(_lines(old), _lines(new), fromfile, tofile)
    return "".join(line if line.endswith("\n") else line + _NO_NEWLINE for line in lines)


def apply_patch(old: str, patch: str) -> str:
    lines = _lines(old)
    result: list[str] = []
    done = 0
    for number, (start, before, after) in enumerate(_hunks(patch), start=1):
        end = start + len(before)
        if end > len(lines) or lines[start:end] != before:
            raise PatchError(number)
        result += lines[done:start] + after
        done = end
    return "".join(result + lines[done:])


def _lines(text: str) -> list[str]:
    return re.findall(r".*\n|.+", text)


def _hunks(patch: str) -> Iterator[tuple[int, list[str], list[str]]]:
    """For each hunk: the index in the old text at which it starts, its old lines and its new lines."""
    for first, body in _HUNK.findall(patch):
        lines = [(sign, text[:-1] if marker else text) for sign, text, marker in _HUNK_LINE.findall(body)]
        before = [text for sign, text in lines if sign != "+"]
        after = [text for sign, text in lines if sign != "-"]
        yield int(first) - 1 if before else int(first), before, after
