"""What some processes and their folders take up, together."""

from __future__ import annotations

import contextlib
import os
import stat
from collections.abc import Iterable
from pathlib import Path

import psutil

_LEAST_FOR_A_FILE = 4096  # so that empty ones count too


def tasks_and_memory(pids: Iterable[int], *, is_exact: bool) -> tuple[int, int]:
    """Unless exact, which is slow, a page that forks share counts for each of them."""
    tasks = memory = 0
    for pid in pids:
        with contextlib.suppress(psutil.Error, OSError), (process := psutil.Process(pid)).oneshot():
            tasks += process.num_threads()
            held = process.memory_info().rss
            with contextlib.suppress(psutil.AccessDenied):
                if is_exact:
                    held = getattr(full := process.memory_full_info(), "pss", full.uss)
            memory += held
    return tasks, memory


def in_nameless_files(pids: Iterable[int]) -> int:
    """Files that are deleted but open, or only in memory. Only Linux says."""
    sizes = {}
    for pid in pids:
        with contextlib.suppress(OSError):
            for fd in os.listdir(f"/proc/{pid}/fd"):
                with contextlib.suppress(OSError):
                    status = os.stat(f"/proc/{pid}/fd/{fd}")
                    if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                        sizes[status.st_dev, status.st_ino] = _size(status)
    return sum(sizes.values())


def in_folder(top: Path, enough: float) -> tuple[int, bool]:
    """Bytes, counted until there are `enough`, and whether a part could not be read."""
    total, has_closed_part, folders = 0, False, [str(top)]
    while folders:
        try:
            with os.scandir(folders.pop()) as listing:
                for entry in listing:
                    with contextlib.suppress(FileNotFoundError):
                        total += _size(entry.stat(follow_symlinks=False))
                        folders += [entry.path] if entry.is_dir(follow_symlinks=False) else []
                    if total > enough:
                        return total, has_closed_part
        except OSError as error:
            has_closed_part |= not isinstance(error, FileNotFoundError | NotADirectoryError)
    return total, has_closed_part


def _size(status: os.stat_result) -> int:
    return max(_LEAST_FOR_A_FILE, 512 * status.st_blocks if hasattr(status, "st_blocks") else status.st_size)
