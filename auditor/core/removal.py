"""Deleting what somebody else's code has left."""

from __future__ import annotations

import contextlib
import os
import stat
from pathlib import Path


def remove(path: str | Path) -> None:
    """Delete a file or a folder, whatever permissions a test left on it."""
    if os.path.islink(path) or not os.path.isdir(path):
        with contextlib.suppress(FileNotFoundError):
            if os.name == "nt":
                os.chmod(path, stat.S_IWRITE)
            os.unlink(path)
        return
    pending, folders = [os.fspath(path)], []
    while pending:
        folders.append(folder := pending.pop())
        os.chmod(folder, stat.S_IRWXU)
        with os.scandir(folder) as listing:
            entries = list(listing)
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                # Moved up as we go, since a path can be nested past the longest that the system accepts.
                is_deep = len(entry.path) > 2000
                pending.append(_lifted(entry, os.fspath(path)) if is_deep else entry.path)
            else:
                remove(entry.path)
    for folder in reversed(folders):
        os.rmdir(folder)


def _lifted(entry: os.DirEntry[str], top: str) -> str:
    place = os.path.join(top, os.urandom(8).hex())
    os.chmod(entry.path, stat.S_IRWXU)
    os.rename(entry.path, place)
    return place
