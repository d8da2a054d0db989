"""Moodle: folders called `<Full Name>_<id>_assignsubmission_file`, or flat files with that prefix.

A group's folder has the group's name and id instead, and looks no different. The default group's has no number.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from auditor.classroom.batch.entry import Entry, Person, Upload

_NAME = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z]+)_?(?P<file>.*)", re.DOTALL)


def is_item(path: Path) -> bool:
    return bool(_NAME.fullmatch(path.name))


def read(items: Sequence[Path]) -> list[Entry]:
    uploads: defaultdict[tuple[str, str], list[Upload]] = defaultdict(list)
    for path in items:
        if match := _NAME.fullmatch(path.name):
            files = uploads[match["name"], match["id"] or ""]  # Whoever handed in only online text still gets a row.
            if match["plugin"] == "file":
                files.append(Upload(match["file"] or path.name, path))
    names = {name for name, _ in uploads}
    # Blind marking calls everybody "Participant", in the marker's language.
    is_blind = names == {"Participant"} or (len(names) == 1 and len(uploads) > 2)
    has_groups = any(not number for _, number in uploads)  # Then no number is a participant's.
    return [
        Entry(
            source=f"{name}_{number}" if number else name,
            people=(
                Person(f"{name} {number}" if is_blind or name == "Participant" else name, "" if has_groups else number),
            ),
            uploads=tuple(files),
            platform="moodle",
            fault="" if files else "It has only online text or comments, and no files.",
        )
        for (name, number), files in uploads.items()
    ]
