"""What each submission is called in the output, where no two may share a name or a folder."""

from __future__ import annotations

import hmac
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from auditor.classroom.batch.entry import Entry
from auditor.core import one_line

_LONGEST_FOLDER = 50  # characters, of up to four bytes each
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


@dataclass(frozen=True)
class Named:
    entry: Entry
    alias: str  # the same in every run into one folder, and no clue to the name
    label: str
    folder: str
    shares_name: bool
    open_label: str  # the label where names are shown


def name_all(entries: Sequence[Entry], secret: str, *, anonymous: bool) -> list[Named]:
    """In the order of their labels, so that an anonymous list does not follow the alphabet of the real names."""
    ordered = sorted(entries, key=lambda entry: (entry.name.casefold(), entry.source))
    aliases = _numbered([_alias(entry, secret) for entry in ordered], "{}-{}")
    names = [unicodedata.normalize("NFC", one_line(entry.name)) for entry in ordered]
    open_labels = _numbered(names, "{} ({})")
    labels = aliases if anonymous else open_labels
    folders = _numbered([_folder_name(label) for label in labels], "{}-{}")
    counts = Counter(names)
    named = list(map(Named, ordered, aliases, labels, folders, [counts[name] > 1 for name in names], open_labels))
    return sorted(named, key=lambda each: each.alias) if anonymous else named


def _alias(entry: Entry, secret: str) -> str:
    code = hmac.digest(secret.encode(), entry.source.encode(errors="surrogatepass"), "sha256")
    return f"anon-{code.hex()[:6]}"


def _numbered(names: Sequence[str], pattern: str) -> list[str]:
    """Case does not tell two names apart, since it does not on every file system."""
    given = {name.casefold() for name in names}
    used: set[str] = set()
    unique = []
    for name in names:
        chosen, number = name, 1
        while chosen.casefold() in used or (number > 1 and chosen.casefold() in given):
            number += 1
            chosen = pattern.format(name, number)
        used.add(chosen.casefold())
        unique.append(chosen)
    return unique


def _folder_name(label: str) -> str:
    kept = "".join(char if char in "_-" or unicodedata.category(char)[0] in "LNM" else " " for char in label)
    name = "-".join(kept.split())[:_LONGEST_FOLDER].strip("-") or "submission"
    return f"{name}_" if _RESERVED_ON_WINDOWS.fullmatch(name) else name
