"""Brightspace: folders called `<user>-<assignment> - <Name> - <date>`, or flat files with that prefix."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from auditor.classroom.batch.entry import Entry, Person, Upload
from auditor.classroom.batch.layouts.attempts import latest
from auditor.classroom.intake.litter import is_litter

_NAME = re.compile(
    r"(?P<ids>(?P<user>\d+)-\d+) - (?P<name>.+?) ?- (?P<time>(?:(?! - ).)*?\b20\d\d\b(?:(?! - ).)*?\d(?:(?! - ).)*?)"
    r"(?: - (?P<file>.+)|(?P<suffix>\.(?:zip|py|ipynb)))?",
    re.DOTALL,
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# The colon of a time cannot be in a file's name.
_CLOCK = re.compile(r"(.*\S)\s+(\d{1,2})[:_.h]?(\d\d)\s*(?:([ap])\.? ?m\.?)?\s*(?:\((\d+)\))?")

Moment = tuple[int, ...]


def is_item(path: Path) -> bool:
    return bool(_NAME.fullmatch(path.name))


def read(items: Sequence[Path]) -> list[Entry]:
    attempts: defaultdict[str, dict[str, list[Upload]]] = defaultdict(dict)
    people = {}
    for path in items:
        if match := _NAME.fullmatch(path.name):
            people[match["ids"]] = Person(match["name"], match["user"])
            name = match["file"] or f"upload{match['suffix'] or ''}"
            attempts[match["ids"]].setdefault(match["time"], []).extend(_uploads(name, path))
    return [_entry(f"{ids} - {people[ids].name}", people[ids], own) for ids, own in attempts.items()]


def _entry(source: str, person: Person, attempts: dict[str, list[Upload]]) -> Entry:
    uploads, notes = latest({time: attempts[time] for time in sorted(attempts, key=_moment)})
    fault = "" if uploads else "It has only text or comments, and no files."
    if len(attempts) > 1 and not all(map(_moment, attempts)):
        fault = f"Which of its attempts is the last cannot be read from their dates: {'; '.join(attempts)}."
    return Entry(source, (person,), uploads, platform="brightspace", notes=notes, fault=fault)


def _uploads(name: str, path: Path) -> list[Upload]:
    """A folder of plain files gives each, so that a later attempt can add to them."""
    try:
        inside = sorted(each for each in path.iterdir() if not is_litter(each.name))
    except OSError:
        return [Upload(name, path)]
    is_flat = all(each.is_file() and not each.is_symlink() for each in inside)
    return [Upload(each.name, each) for each in inside] if is_flat else [Upload(name, path)]


def _moment(text: str) -> Moment:
    """Empty where the date is in another language, or in an order that its numbers do not show."""
    if not (clock := _CLOCK.fullmatch(text.lower())):
        return ()
    date, hour, minute, half, repeat = clock.groups()
    numbers = [int(number) for number in re.findall(r"\d+", date)]
    months = [_MONTHS.index(word[:3]) + 1 for word in re.findall(r"[^\W\d]+", date) if word[:3] in _MONTHS]
    if len(months) == 1 and len(numbers) == 2:
        numbers = [max(numbers), *months, min(numbers)]
    if len(numbers) != 3 or numbers[0] < 2000:
        return ()
    return *numbers, int(hour) % 12 + 12 * (half == "p") if half else int(hour), int(minute), int(repeat or 0)
