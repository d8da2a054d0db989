"""Paths as the kernel sees them."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path


def real_paths(paths: Iterable[str | Path]) -> set[Path]:
    return {Path(os.path.realpath(path)) for path in paths if os.path.exists(path)}


def is_within(path: Path, folder: Path) -> bool:
    """Many times faster than `Path.is_relative_to`."""
    return path.parts[: len(folder.parts)] == folder.parts
