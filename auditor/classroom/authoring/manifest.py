"""Reading a manifest: a JSON list that describes exercises, and holds none of their code."""

from __future__ import annotations

import codecs
import re
from pathlib import Path
from typing import get_args

import msgspec

from auditor.classroom.packets.format import Kind
from auditor.classroom.packets.problems import PacketProblem
from auditor.core import InputError

_SLUG = re.compile(r"[A-Za-z0-9]([A-Za-z0-9_.-]{0,98}[A-Za-z0-9_-])?")
_BEHAVIOUR_ID = re.compile(r"[A-Za-z0-9_]+")
_LONGEST_QUOTE = 60


class GradedBehaviour(msgspec.Struct, frozen=True):
    id: str
    desc: str


class Entry(msgspec.Struct, frozen=True):
    slug: str
    type: str
    brief: str
    graded_behaviors: tuple[GradedBehaviour, ...] = ()
    has_setup: bool = False


def read_manifest(path: Path) -> list[Entry]:
    """Raises InputError unless every entry can become a draft."""
    try:
        data = msgspec.json.decode(path.read_bytes().removeprefix(codecs.BOM_UTF8))
        return _entries(data)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.", "Give the path of a JSON manifest.") from None
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        problem = f"It is not JSON in UTF-8 ({error})."
    except PacketProblem as error:
        problem = str(error)
    raise InputError(f"The manifest {path} cannot be used. {problem}", "docs/authoring.md describes a manifest.")


def _entries(data: object) -> list[Entry]:
    if not isinstance(data, list) or not data:
        raise PacketProblem("It must be a list of one or more exercises.")
    entries: list[Entry] = []
    numbers: dict[str, int] = {}
    for number, given in enumerate(data, start=1):
        try:
            entry = msgspec.convert(given, Entry)
            _check(entry)
            # Some file systems would give two such names one folder.
            if (first := numbers.setdefault(entry.slug.lower(), number)) != number:
                raise PacketProblem(f"Entry {first} has that slug already, or one that differs only in case")
        except (msgspec.ValidationError, PacketProblem) as error:
            slug = given.get("slug") if isinstance(given, dict) else None
            name = f" ({_quote(slug)})" if isinstance(slug, str) else ""
            raise PacketProblem(f"Entry {number}{name}: {str(error).replace('`$.', '`')}.") from None
        entries.append(entry)
    return entries


def _check(entry: Entry) -> None:
    if not _SLUG.fullmatch(entry.slug):
        raise PacketProblem(
            "A slug names a folder, so it is 1 to 100 ASCII letters, digits, `_`, `-` and `.`, "
            "begins with a letter or a digit, and does not end with a dot"
        )
    if entry.type not in get_args(Kind):
        raise PacketProblem(f"The type {_quote(entry.type)} is none of: {', '.join(get_args(Kind))}")
    if not entry.brief.strip():
        raise PacketProblem("The brief is empty")
    if entry.type == "ambiguous-spec" and entry.graded_behaviors:
        raise PacketProblem("An ambiguous-spec task has no fixed API, and so no `graded_behaviors`")
    seen = set()
    for behaviour in entry.graded_behaviors:
        name = f"The behaviour {_quote(behaviour.id)}"
        if not _BEHAVIOUR_ID.fullmatch(behaviour.id):
            raise PacketProblem(f"{name} will name a function, so its id takes only ASCII letters, digits and `_`")
        if behaviour.id in seen:
            raise PacketProblem(f"{name} is listed twice")
        if not behaviour.desc.strip():
            raise PacketProblem(f"{name} has an empty `desc`")
        seen.add(behaviour.id)


def _quote(text: str) -> str:
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")
