"""Opening a hand-in for an audit without a task."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

from auditor.classroom.intake.submission import HandIn, open_submission


@contextlib.contextmanager
def open_for_audit(path: Path) -> Iterator[HandIn | None]:
    """None for a folder that is best audited where it lies, and for a module that is only a part of a project."""
    with open_submission(path) as hand_in:
        is_whole = path.is_file() and (path.suffix != ".py" or len(list(hand_in.root.glob("*.py"))) > 1)
        yield hand_in if is_whole or (path.is_dir() and hand_in.notes) else None
