"""From what somebody uploaded to a project that can be graded, in a folder of its own."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from auditor.classroom.batch.entry import Entry, Upload
from auditor.classroom.intake.draft import ARRANGE
from auditor.classroom.intake.submission import open_submission
from auditor.classroom.packets.model import Packet
from auditor.core import InputError


def assemble(entry: Entry, packet: Packet | None, target: Path) -> list[str]:
    """Makes the folder `target`, and returns notes on what was moved. Raises InputError where that takes a guess."""
    if entry.fault:
        raise InputError(entry.fault, "Put a folder with the right files in its place, and run the batch again.")
    with (
        tempfile.TemporaryDirectory(dir=target.parent) as work,
        open_submission(_together(entry.uploads, Path(work)), packet, target) as hand_in,
    ):
        return list(hand_in.notes)


def _together(uploads: Sequence[Upload], folder: Path) -> Path:
    """The uploads under the names that their author gave them."""
    if len(uploads) == 1 and uploads[0].path.is_dir():
        return uploads[0].path
    for upload in uploads:
        if upload.path.is_dir() or not upload.name.strip(".") or (folder / upload.name).exists():
            raise InputError(f"It has several uploads, and {upload.name} does not fit with the others.", ARRANGE)
        if not upload.path.is_file():
            raise InputError(f"{upload.name} is neither a file nor a folder.", "Get a new copy of it.")
        try:
            shutil.copy(upload.path, folder / upload.name)
        except PermissionError as error:
            raise InputError(f"Cannot use {upload.name}: {error.strerror}.", "Get a new copy of it.") from None
    return folder
