"""Choosing among somebody's attempts. The last counts, but it may be no more than a file that they had forgotten."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Mapping, Sequence

from auditor.classroom.batch.entry import Upload, is_archive_name
from auditor.classroom.packets.model import is_test_path

_WHOLE = frozenset({"code", "tests"})
_HAS_TESTS = re.compile(rb"^\s*def test|^assert ", re.MULTILINE)


def latest(attempts: Mapping[str, Sequence[Upload]]) -> tuple[tuple[Upload, ...], tuple[str, ...]]:
    """The uploads that count, and notes on the choice. The attempts are named by their times, the earliest first."""
    chosen: dict[str, Upload] = {}
    held: set[str] = set()
    notes = []
    for time, uploads in reversed(list(attempts.items())):
        taken = [each for each in uploads if each.name not in chosen and (not (own := _parts(each)) or own - held)]
        if taken and chosen:
            notes.append(f"It lacks {', '.join(each.name for each in taken)}, taken from the attempt of {time}.")
        elif taken and len(attempts) > 1:
            notes.append(f"Of {len(attempts)} attempts, the last with files counts: {time}.")
        chosen |= {each.name: each for each in taken}
        held.update(*map(_parts, taken))
        if held == _WHOLE:
            break
    return tuple(chosen.values()), tuple(notes)


def _parts(upload: Upload) -> frozenset[str]:
    if upload.path.is_dir() or is_archive_name(upload.name) or upload.name.endswith(".ipynb"):
        return _WHOLE
    if not upload.name.endswith(".py") or upload.name in ("conftest.py", "__init__.py") or not upload.path.is_file():
        return frozenset()
    if is_test_path(upload.name):
        return frozenset({"tests"})
    with contextlib.suppress(OSError), upload.path.open("rb") as file:
        if _HAS_TESTS.search(file.read(1024**2)):
            return _WHOLE
    return frozenset({"code"})
