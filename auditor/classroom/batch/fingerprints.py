"""What a saved grade depends on. When any of it changes, the submission is graded again."""

from __future__ import annotations

import contextlib
import functools
import os
from pathlib import Path

from auditor.classroom.grading.submission import digest
from auditor.classroom.packets.model import digest_of
from auditor.core import PACKAGE, data_folder
from auditor.project import Tree
from auditor.sandbox import layout_of


@functools.cache
def of_tool() -> str:
    """By content, since a checkout changes while its version number stays."""
    files = [(path.relative_to(PACKAGE).as_posix(), path) for path in PACKAGE.rglob("*.py")]
    files = [(name, path) for name, path in files if not name.startswith("data/")]
    for folder in (data_folder("mutants"), data_folder("reports")):
        files += [(path.relative_to(folder.parent).as_posix(), path) for path in folder.rglob("*") if path.is_file()]
    return digest_of((name, path.read_bytes()) for name, path in files)


def of_interpreter(python: Path) -> str:
    """Its version, and the names and versions of what is installed for it."""
    layout = layout_of(python)
    names = [layout["cache_tag"]]
    for folder in layout["libraries"]:
        with contextlib.suppress(OSError):
            names += [name for name in os.listdir(folder) if name.endswith("-info")]
    return digest_of((name, b"") for name in names)


def of_submission(root: Path) -> str:
    """Tests can also notice an empty folder, or a script that is not executable."""
    tree = Tree(root, sandbox=True)
    modes = [(path, b"x" if (root / path).lstat().st_mode & 0o100 else b"") for path in tree.entries]
    return digest_of([("", digest(tree).encode()), *modes])
