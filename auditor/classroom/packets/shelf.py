"""Finding a packet by its name or its folder."""

from __future__ import annotations

import difflib
import os
from pathlib import Path

from auditor.classroom.packets.load import load_packet
from auditor.classroom.packets.model import TASK_FILE, Packet
from auditor.core import InputError, data_folder


def shipped_folders() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(data_folder("tasks").glob(f"*/{TASK_FILE}"))}


def find_folder(name: str | os.PathLike[str]) -> Path:
    """A shipped name comes first, so that a submission in the current folder cannot supply its own packet."""
    given, shipped = os.fspath(name), shipped_folders()
    if given in shipped:
        return shipped[given]
    folder = Path(os.path.expanduser(given))
    if os.path.isfile(folder / TASK_FILE):
        return folder
    if folder.name == TASK_FILE and os.path.isfile(folder):
        return folder.parent
    nearest = difflib.get_close_matches(given, shipped, n=1)
    guess = f"Did you mean {nearest[0]}? " if nearest else ""
    raise InputError(
        f"There is no task `{given}`, and no folder of that name holds a {TASK_FILE}.",
        f"{guess}`audit task list` shows the tasks.",
    )


def find_packet(name: str | os.PathLike[str]) -> Packet:
    return load_packet(find_folder(name))
