"""Canvas: flat files called `<name>[_LATE]_<user>_<attachment>_<file>`, or `[LATE_]anon_<id>_<attachment>_<file>`."""

from __future__ import annotations

import filecmp
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from auditor.classroom.batch.entry import Entry, Person, Upload
from auditor.classroom.packets.model import is_test_path

_NUMBERS = re.compile(r"(?=_(\d+)_(\d+)_(.+))", re.DOTALL)
_ANONYMOUS = re.compile(r"((?:LATE_)?anon)_([A-Za-z0-9]+)_(\d+)_(.+)", re.DOTALL)
_RESUBMITTED = re.compile(r"-\d{1,2}(?=\.[^.]+$)")


@dataclass(frozen=True)
class _Reading:
    """One way to split a file's name. Digits in the person's name or in the file's own allow several."""

    prefix: str
    user: str
    attachment: str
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
    attachments = {reading.attachment for reading in readings.values()}
    has_padding = any(number.startswith("0") for number in attachments)
    return list(readings) if 2 * len(attachments) > len(readings) and not has_padding else []


def read(items: Sequence[Path]) -> list[Entry]:
    by_person: defaultdict[tuple[str, str], list[tuple[_Reading, Path]]] = defaultdict(list)
    for path, reading in _best_readings(items).items():
        by_person[reading.name, reading.user].append((reading, path))
    return [_entry(name, user, files) for (name, user), files in by_person.items()]


def _entry(name: str, user: str, files: list[tuple[_Reading, Path]]) -> Entry:
    latest: dict[str, tuple[_Reading, Path]] = {}
    notes, fault = [], ""
    for reading, path in sorted(files, key=lambda file: int(file[0].attachment)):
        original = _RESUBMITTED.sub("", reading.file)
        if original in latest:
            earlier, earlier_path = latest[original]
            if _may_be_two_files(original, earlier.file) and not _is_same(earlier_path, path):
                fault = f"{earlier.file} and {reading.file} may be two files, or two versions of one."
            else:
                notes.append(f"The later upload {reading.file} replaces {earlier.file}.")
        latest[original] = reading, path
    return Entry(
        source=f"{name}_{user}",
        people=(Person(name, user),),
        uploads=tuple(Upload(original, path) for original, (_, path) in latest.items()),
        is_late=any(reading.is_late for reading, _ in files),
        is_from_platform=True,
        notes=tuple(notes),
        fault=fault,
    )


def _may_be_two_files(original: str, earlier: str) -> bool:
    """A project can have several files of such a name, and people number their test files themselves."""
    return original in ("__init__.py", "conftest.py") or (is_test_path(original) and earlier != original)


def _is_same(one: Path, other: Path) -> bool:
    try:
        return filecmp.cmp(one, other, shallow=False)
    except OSError:
        return False


def _best_readings(files: Sequence[Path]) -> dict[Path, _Reading]:
    """The numbers of one export are about equally long, so the names that are clear settle the others."""
    options = {path: readings for path in files if (readings := _readings(path.name))}
    clear = Counter((len(only.user), len(only.attachment)) for only, *others in options.values() if not others)
    usual = clear.most_common(1)[0][0] if clear else None

    def fit(reading: _Reading) -> tuple[bool, int, int, int]:
        user, attachment = len(reading.user), len(reading.attachment)
        distance = abs(user - usual[0]) + abs(attachment - usual[1]) if usual else 0
        return reading.is_late, -distance, min(user, attachment), user + attachment

    return {path: max(readings, key=fit) for path, readings in options.items()}


def _readings(name: str) -> list[_Reading]:
    if match := _ANONYMOUS.fullmatch(name):
        return [_Reading(*match.groups())]
    return [_Reading(name[: match.start()], *match.groups()) for match in _NUMBERS.finditer(name, 1)]
