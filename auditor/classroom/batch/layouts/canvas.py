"""Canvas: flat files called `<name>[_LATE]_<user>_<attachment>_<file>`, or `[LATE_]anon_<id>_<attachment>_<file>`.

A link or a text has `link.html` or `text.html` after the user. The download holds only the current attempt, so every
file counts. A group's files have the group's name and one member's id.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from auditor.classroom.batch.entry import Entry, Person, Upload

_NUMBERS = re.compile(r"(?=_(\d+)_(\d+)_(.+))", re.DOTALL)
_ANONYMOUS = re.compile(r"((?:LATE_)?anon)_([A-Za-z0-9]+)_(\d+)_(.+)", re.DOTALL)
_WITHOUT_FILES = re.compile(
    r"((?:LATE_)?anon(?=_[A-Za-z0-9]+_[a-z]+\.html)|.*(?=_\d+_))_([A-Za-z0-9]+)_()((?:link|text)\.html)"
)


@dataclass(frozen=True)
class _Reading:
    """One way to split a file's name. Digits in the person's name or in the file's own allow several."""

    prefix: str
    user: str
    attachment: str  # empty for a link or a text
    file: str

    @property
    def is_late(self) -> bool:
        return self.prefix.endswith("_LATE") or self.prefix == "LATE_anon"

    @property
    def name(self) -> str:
        return f"anon {self.user}" if self.prefix in ("anon", "LATE_anon") else self.prefix.removesuffix("_LATE")


def items_among(items: Sequence[Path]) -> list[Path]:
    """Dated names such as `hw_2024_10_one.zip` fit the pattern too, but Canvas gives each file a number of its own."""
    readings = _best_readings([path for path in items if not path.is_dir()])
    attachments = [reading.attachment for reading in readings.values() if reading.attachment]
    is_numbered = 2 * len(set(attachments)) > len(attachments) and not any(each[0] == "0" for each in attachments)
    return list(readings) if is_numbered or not attachments else []


def read(items: Sequence[Path]) -> list[Entry]:
    by_person: defaultdict[tuple[str, str], list[tuple[_Reading, Path]]] = defaultdict(list)
    for path, reading in _best_readings(items).items():
        by_person[reading.name, reading.user].append((reading, path))
    return [_entry(name, user, files) for (name, user), files in by_person.items()]


def _entry(name: str, user: str, files: list[tuple[_Reading, Path]]) -> Entry:
    uploads = tuple(Upload(reading.file, path) for reading, path in files if reading.attachment)
    return Entry(
        source=f"{name}_{user}",
        people=(Person(name, user),),
        uploads=_told_apart(uploads),
        is_late=any(reading.is_late for reading, _ in files),
        platform="canvas",
        fault="" if uploads else f"It is a {files[0][0].file.removesuffix('.html')} submission, and has no files.",
    )


def _told_apart(uploads: Sequence[Upload]) -> tuple[Upload, ...]:
    """Two attachments can have one name. They get a number, as a resubmitted file does."""
    seen: Counter[str] = Counter()
    named = []
    for upload in uploads:
        stem, dot, suffix = upload.name.partition(".")
        named.append(Upload(f"{stem} ({seen[upload.name]}){dot}{suffix}", upload.path) if seen[upload.name] else upload)
        seen[upload.name] += 1
    return tuple(named)


def _best_readings(files: Sequence[Path]) -> dict[Path, _Reading]:
    """The numbers of one export are about equally long, so the names that are clear settle the others."""
    options = {path: readings for path in files if (readings := _readings(path.name))}
    clear = [only for only, *others in options.values() if not others and only.attachment]
    lengths = Counter((len(only.user), len(only.attachment)) for only in clear)
    usual = lengths.most_common(1)[0][0] if lengths else None
    known = {(only.prefix, only.user) for only in clear}

    def fit(reading: _Reading) -> tuple[bool, bool, int, int, int]:
        user = len(reading.user)
        attachment = len(reading.attachment) or (usual[1] if usual else user)
        distance = abs(user - usual[0]) + abs(attachment - usual[1]) if usual else 0
        return (
            reading.is_late,
            (reading.prefix, reading.user) in known,
            -distance,
            min(user, attachment),
            user + attachment,
        )

    return {path: max(readings, key=fit) for path, readings in options.items()}


def _readings(name: str) -> list[_Reading]:
    if match := _ANONYMOUS.fullmatch(name):
        return [_Reading(*match.groups())]
    readings = [_Reading(name[: match.start()], *match.groups()) for match in _NUMBERS.finditer(name, 1)]
    return readings + ([_Reading(*match.groups())] if (match := _WITHOUT_FILES.fullmatch(name)) else [])
