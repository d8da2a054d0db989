"""Writing a file so that a reader sees the old content or the new, never a part."""

from __future__ import annotations

import errno
import os
import tempfile
from pathlib import Path


def write_atomically(path: Path, data: bytes, *, mode: int = 0o666) -> None:
    """Creates missing folders, and writes through a symlink instead of replacing it."""
    if _is_stream(path):
        path.write_bytes(data)
        return
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".audit-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        if target.exists():
            draft.chmod(target.stat().st_mode & mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def check_writable(path: Path) -> None:
    """Raises the OSError that writing would meet, and leaves nothing behind."""
    try:
        path.stat()
    except FileNotFoundError:
        pass
    else:
        if path.is_dir():
            raise OSError(errno.EISDIR, "It is a folder")
        if not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, "It is read-only")
    if not _is_stream(path):
        nearest = next(folder for folder in Path(os.path.realpath(path)).parents if folder.exists())
        tempfile.TemporaryFile(dir=nearest).close()


def _is_stream(path: Path) -> bool:
    """A device or a pipe, which a rename would destroy."""
    return path.exists() and not path.is_file()
