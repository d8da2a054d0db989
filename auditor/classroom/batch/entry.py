"""One submission of an export, before anything of it is opened."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from auditor.classroom.intake.gathering import ARCHIVE_SUFFIX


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
    platform: str = ""  # "gradescope", "canvas", "moodle", "blackboard" or "brightspace"; it says what `Person.id` is
    notes: tuple[str, ...] = ()
    fault: str = ""  # why it cannot be graded

    @property
    def name(self) -> str:
        return "; ".join(person.name for person in self.people if person.name) or self.source


def is_archive_name(name: str) -> bool:
    return bool(ARCHIVE_SUFFIX.search(name))


def without_archive_suffix(name: str) -> str:
    return ARCHIVE_SUFFIX.sub("", name) or name
