"""One submission of an export, before anything of it is opened."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

_ARCHIVE_SUFFIX = re.compile(r"(\.tar(-\d+)?)?\.(zip|tar|gz|tgz|bz2|tbz2?|xz|txz)$", re.IGNORECASE)


@dataclass(frozen=True)
class Person:
    name: str = ""
    id: str = ""
    email: str = ""
    username: str = ""


@dataclass(frozen=True)
class Upload:
    name: str  # as its author called it, without what the platform added
    path: Path


@dataclass(frozen=True)
class Entry:
    source: str  # its name in the export, which no other entry has
    people: tuple[Person, ...]
    uploads: tuple[Upload, ...]
    is_late: bool = False
    is_from_platform: bool = False  # people upload single files there, and leave out what they did not change
    platform: str = ""  # "gradescope", "canvas", "moodle", "blackboard" or "brightspace"; it says what `Person.id` is
    notes: tuple[str, ...] = ()
    fault: str = ""  # why it cannot be graded

    @property
    def name(self) -> str:
        return "; ".join(person.name for person in self.people if person.name) or self.source


def is_archive_name(name: str) -> bool:
    return bool(_ARCHIVE_SUFFIX.search(name))


def without_archive_suffix(name: str) -> str:
    return _ARCHIVE_SUFFIX.sub("", name) or name
