"""A project as plain data, for a worker that shares no file system with us."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Literal

from auditor.core import CannotAudit
from auditor.project import Tree

Parcel = list[tuple[str, Literal["folder", "link", "file", "program"], bytes]]  # parents first

MAX_BYTES = 128 * 1024**2  # The scheduler holds every parcel that is under way in memory.


def pack(root: Path) -> Parcel:
    paths = {name: root / name for name in Tree(root, sandbox=True).entries}
    if sum(path.lstat().st_size for path in paths.values()) > MAX_BYTES:
        raise CannotAudit(
            f"It is larger than the {MAX_BYTES // 1024**2} MiB that are sent to a cluster.",
            "Run the batch again without --cluster.",
        )
    parcel: Parcel = []
    for name, path in paths.items():
        if path.is_symlink():
            parcel.append((name, "link", os.fsencode(os.readlink(path))))
        elif path.is_dir():
            parcel.append((name, "folder", b""))
        else:
            parcel.append((name, "program" if path.stat().st_mode & 0o100 else "file", path.read_bytes()))
    return parcel


def unpack(parcel: Parcel, root: Path) -> None:
    root.mkdir()
    for name, kind, content in parcel:
        path = root / name
        if kind == "folder":
            path.mkdir()
        elif kind == "link":
            path.symlink_to(os.fsdecode(content))
        else:
            path.write_bytes(content)
            path.chmod(0o755 if kind == "program" else 0o644)
