"""Gradescope: folders called `submission_<id>`, beside a YAML file that says whose they are."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from auditor.classroom.batch.entry import Entry, Person, Upload
from auditor.core import InputError

METADATA = "submission_metadata.yml"

_FOLDER = re.compile(r"submission_\d+")
_DOCUMENT_MARK = re.compile(r"^(?:\.\.\.|---)[ \t]*$", re.MULTILINE)


def items_among(items: Sequence[Path]) -> list[Path]:
    has_metadata = any(path.name == METADATA for path in items)
    return [path for path in items if has_metadata and (path.name == METADATA or _FOLDER.fullmatch(path.name))]


def read(items: Sequence[Path]) -> list[Entry]:
    paths = {path.name: path for path in items}
    people = _people(paths.pop(METADATA)) if paths else {}
    return [
        Entry(
            source=name,
            people=people.get(name, ()),
            uploads=(Upload(name, paths[name]),) if name in paths else (),
            platform="gradescope",
            notes=() if people.get(name) else (f"{METADATA} does not say whose it is.",),
            fault="" if name in paths else f"{METADATA} lists it, but the export has no folder for it.",
        )
        for name in sorted(paths.keys() | people.keys())
    ]


def _people(metadata: Path) -> dict[str, tuple[Person, ...]]:
    import yaml

    remedy = "Export the submissions again, or remove that file to grade them without names."
    try:
        text = _DOCUMENT_MARK.sub("", metadata.read_text(encoding="utf-8-sig", errors="replace"))
        text = yaml.reader.Reader.NON_PRINTABLE.sub("", text)  # It quotes whatever an autograder printed.
        # The base loader builds only text, lists and tables, so an id such as 0123 stays as it is written.
        records = yaml.load(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except (OSError, yaml.YAMLError, RecursionError) as error:
        raise InputError(f"Cannot read {METADATA}: {' '.join(str(error).split())}", remedy) from None
    if not isinstance(records, dict):
        raise InputError(f"{METADATA} does not list submissions.", remedy)
    return {str(name): _submitters(record) for name, record in records.items()}


def _submitters(record: object) -> tuple[Person, ...]:
    submitters = record.get(":submitters") if isinstance(record, dict) else None
    return tuple(
        Person(*(_text(submitter.get(key)) for key in (":name", ":sid", ":email")))
        for submitter in (submitters if isinstance(submitters, list) else ())
        if isinstance(submitter, dict)
    )


def _text(value: object) -> str:
    return value if isinstance(value, str) and value not in ("~", "null") else ""
