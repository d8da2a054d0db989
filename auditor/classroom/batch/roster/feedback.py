"""The name under which a course system takes a page of feedback from a zip."""

from __future__ import annotations

import re

from auditor.classroom.batch.entry import Entry
from auditor.classroom.batch.roster.reading import Student
from auditor.classroom.batch.roster.systems import WORKSHEET, System

_PAGE = "feedback.html"


def feedback_name(entry: Entry, student: Student, system: System) -> str | None:
    """None where there is no such upload, as in Blackboard, or where the numbers that it goes by are unknown."""
    author = entry.people[0]
    parts = [part for upload in entry.uploads for part in upload.path.parts[-2:]]
    if entry.platform == "canvas":
        # The first two numbers between underscores must be the user's, and that of a file which they handed in.
        numbers = (re.search(rf"_{re.escape(author.id)}_\d+_", part) for part in parts)
        name = "".join(filter(str.isalpha, author.name)) or "student"
        return next((f"{name}{match[0]}{_PAGE}" for match in numbers if match), None)
    if entry.platform == "brightspace":  # It goes by how the download's name starts: numbers, name and date.
        starts = (re.match(rf"({re.escape(author.id)}-\d+ - .+? ?- .+?)( - |\.\w+$|$)", part) for part in parts)
        return next((f"{match[1]} - {_PAGE}" for match in starts if match), None)
    if entry.platform == "moodle":
        return _for_moodle(author.name, author.id)
    return _for_moodle(student.name, student.own_id) if system is WORKSHEET and not student.group else None


def _for_moodle(name: str, number: str) -> str | None:
    """The number must follow the first underscore."""
    words = " ".join(re.findall(r"[^\W_]+", name)) or "Participant"
    return f"{words}_{number}_assignsubmission_file_{_PAGE}" if number else None
