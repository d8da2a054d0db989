"""Moodle: folders called `<Full Name>_<id>_assignsubmission_file`, or flat files with that prefix."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from auditor.classroom.batch.entry import Entry, Person, Upload

_NAME = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?P<plugin>[a-z]+)_?(?P<file>.*)", re.DOTALL)


def is_item(path: Path) -> bool:
    return bool(_NAME.fullmatch(path.name))


def read(items: Sequence[Path]) -> list[Entry]:
    uploads: defaultdict[tuple[str, str], list[Upload]] = defaultdict(list)
    for path in items:
        if match := _NAME.fullmatch(path.name):
            files = uploads[match["name"], match["id"]]  # Whoever handed in only online text still gets a row.
            if match["plugin"] == "file":
                files.append(Upload(match["file"] or path.name, path))
    return [
        Entry(
            source=f"{name}_{number}",
            people=(Person(f"{name} {number}" if name == "Participant" else name, number),),
            uploads=tuple(files),
            is_from_platform=True,
            fault="" if files else "It has only online text or comments, and no files.",
        )
        for (name, number), files in uploads.items()
    ]
