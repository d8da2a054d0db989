"""The one way in: `grade`, `batch`, the autograder, and `mutate` and `check` on a file all open a hand-in here."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from auditor.classroom.intake.arranging import arrange
from auditor.classroom.intake.gathering import gather
from auditor.classroom.packets.model import Packet
from auditor.core import AuditError, InputError


@dataclass(frozen=True)
class HandIn:
    root: Path
    notes: tuple[str, ...] = ()  # what was moved, converted or filled in


@contextlib.contextmanager
def open_submission(path: Path, packet: Packet | None = None, target: Path | None = None) -> Iterator[HandIn]:
    """A folder, an archive or a single file as a project. Raises InputError where that takes a guess.

    The project is written to the new folder `target`, if there is one. Otherwise a folder that needs no change is
    used where it lies, and anything else lasts as long as the context. Opening the result again changes nothing.
    """
    if not os.path.isdir(path) and not os.path.isfile(path):
        raise InputError(f"There is no folder or file at {path}.", "Give a project's folder, a zip or a tarball.")
    given = path.resolve()
    if packet and given.is_dir() and (given.is_relative_to(packet.folder) or packet.folder.is_relative_to(given)):
        raise InputError(
            f"The submission {given} and the packet {packet.folder} lie one inside the other.",
            "Keep them apart, or the tests could read the answers. The packet is the folder with task.toml.",
        )
    with tempfile.TemporaryDirectory(prefix="audit-submission-", dir=target and target.parent) as temporary:
        work = Path(temporary).resolve()
        try:
            draft, loose = gather(path, packet, work)
            arrange(draft, loose, packet)
            root = target or (work / "submission" if draft.is_changed else draft.root)
            if root != draft.root:
                draft.write(root)
        except (FileNotFoundError, PermissionError, NotADirectoryError, IsADirectoryError, FileExistsError) as error:
            name = os.path.basename(error.filename or path)
            raise InputError(f"Cannot use {name}: {error.strerror}.", "Get a new copy of it.") from None
        try:
            yield HandIn(root, tuple(draft.notes))
        except AuditError as error:
            if not root.is_relative_to(work) or str(root) not in error.cause:
                raise
            raise type(error)(error.cause.replace(str(root), str(path)), error.remedy) from error.__cause__
