"""Blackboard: flat files called `<assignment>_<username>_attempt_<time>_<file>`, and a receipt for each attempt."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from auditor.classroom.batch.entry import Entry, Person, Upload
from auditor.classroom.batch.layouts.attempts import latest
from auditor.core import marked_text

_NAME = re.compile(r"(?P<head>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.\w[\w.]*)?", re.DOTALL)
# A receipt's labels are in the course's language, so only its shape is read.
_PERSON = re.compile(r"[^:\uff1a\n]*[:\uff1a] *(?P<name>.*?) *\((?P<username>[^()\n]+)\)\s*")
_FILE = re.compile(r"^[ \t]+[^:\n]+: *(.+)\n[ \t]+[^:\n]+: *(.+_attempt_.+)$", re.MULTILINE)
_LARGEST_RECEIPT = 1024**2


def is_item(path: Path) -> bool:
    return bool(_NAME.fullmatch(path.name))


def read(items: Sequence[Path]) -> list[Entry]:
    matches = {path: match for path in items if (match := _NAME.fullmatch(path.name))}
    receipts = {path: _text(path) for path, match in matches.items() if _is_receipt(path, match)}
    originals = {stored.strip(): own.strip() for text in receipts.values() for own, stored in _FILE.findall(text)}
    people: dict[str, Person] = {}
    attempts: defaultdict[str, dict[str, list[Upload]]] = defaultdict(dict)
    for path, match in sorted(matches.items(), key=lambda pair: pair[1]["time"]):
        uploads = attempts[match["head"]].setdefault(match["time"], [])
        if path not in receipts:
            name = originals.get(path.name) or match["file"] or f"upload{path.name[match.end('time') :]}"
            uploads.append(Upload(re.split(r"[/\\\0]", name)[-1], path))
        elif (who := _PERSON.fullmatch(receipts[path].partition("\n")[0])) and match["head"].endswith(f"_{who[2]}"):
            people[match["head"]] = Person(who["name"], username=who["username"])
    # Both the assignment's name and a username can have underscores.
    assignments = [head.removesuffix(person.username) for head, person in people.items()]
    assignments.append(_shared_start(list(attempts)))
    entries = []
    for head, own in attempts.items():
        prefix = next(each for each in assignments if head.startswith(each))
        person = people.get(head) or Person(head.removeprefix(prefix), username=head.removeprefix(prefix))
        chosen, notes = latest(own)
        fault = "" if chosen else "It has only text or comments, and no files."
        entries.append(Entry(head, (person,), chosen, platform="blackboard", notes=notes, fault=fault))
    return entries


def _shared_start(heads: Sequence[str]) -> str:
    columns = zip(*(head.split("_")[:-1] for head in heads), strict=False)
    return "".join(f"{words[0]}_" for words in itertools.takewhile(lambda words: len(set(words)) == 1, columns))


def _is_receipt(path: Path, match: re.Match[str]) -> bool:
    return not match["file"] and path.suffix.lower() in (".txt", ".html")


def _text(receipt: Path) -> str:
    data = b""
    if receipt.is_file():
        with contextlib.suppress(OSError), receipt.open("rb") as file:
            data = file.read(_LARGEST_RECEIPT)
    return marked_text(data, "replace").replace("\r\n", "\n").lstrip()
