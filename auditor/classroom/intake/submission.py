"""Opening a submission, whatever form it came in."""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from auditor.classroom.intake.roots import find_root
from auditor.classroom.intake.unpacking import unpack
from auditor.classroom.packets.model import Packet
from auditor.core import InputError


@dataclass(frozen=True)
class HandIn:
    root: Path
    notes: tuple[str, ...] = ()  # what was moved, converted or filled in


@contextlib.contextmanager
def open_submission(path: Path, packet: Packet | None = None) -> Iterator[HandIn]:
    """The project's root. A folder is left as it is; an archive is unpacked for as long as the context lasts."""
    if path.is_dir():
        yield HandIn(find_root(path.resolve()))
    elif path.is_file():
        with tempfile.TemporaryDirectory(prefix="audit-submission-") as temporary:
            target = Path(temporary).resolve() / "submission"
            unpack(path, target)
            yield HandIn(find_root(target))
    else:
        raise InputError(f"There is no folder or file at {path}.", "Give a project's folder, a zip or a tarball.")
