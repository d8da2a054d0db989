"""The lines of the sources that differ from a commit, whether committed since or not."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from auditor.mutation.scope import git
from auditor.project import LINE_END, SourceFile

RENAME_SIMILARITY = 0.5  # as in git


def changed_lines(
    root: Path, commit: str, sources: Sequence[SourceFile], undecoded: Mapping[str, bytes]
) -> dict[str, set[int]]:
    """For each file that differs; one that only lost lines has none."""
    current = {source.path: LINE_END.split(source.text) for source in sources}
    current |= {path: _lines(path, content) for path, content in undecoded.items()}
    blobs = git.blobs_at(root, commit)
    kept = [path for path in current if path in blobs]
    gone = [path for path in blobs if path.endswith(".py") and not (root / path).exists()]
    contents = git.read_blobs(root, [blobs[path] for path in kept + gone])
    old = {path: _lines(path, content) for path, content in zip(kept + gone, contents, strict=True)}
    changed = {}
    for path, now in current.items():
        before = old[path] if path in blobs else _renamed_from(now, (old[name] for name in gone))
        if before != now:
            changed[path] = _new_lines(before, now)
    return changed


def _lines(path: str, content: bytes) -> list[str]:
    try:
        return LINE_END.split(SourceFile.decode(path, content).text)
    except (SyntaxError, ValueError, LookupError):
        return LINE_END.split(content.decode(errors="replace"))


def _renamed_from(now: list[str], gone: Iterable[list[str]]) -> list[str]:
    """The deleted file that a new one most resembles; no lines where there is none."""

    def similarity(before: list[str]) -> float:
        return SequenceMatcher(None, list(filter(None, before)), list(filter(None, now))).quick_ratio()

    likeliest: list[str] = max(gone, key=similarity, default=[])
    return likeliest if similarity(likeliest) >= RENAME_SIMILARITY else []


def _new_lines(before: list[str], now: list[str]) -> set[int]:
    edits = SequenceMatcher(None, before, now, autojunk=False).get_opcodes()
    return {index + 1 for kind, _, _, start, end in edits if kind != "equal" for index in range(start, end)}
