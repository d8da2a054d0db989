"""Other people's text, made safe to show, and small turns of phrase."""

from __future__ import annotations

import codecs
import re
from collections.abc import Sequence

# Controls but tab and newline, line separators, bidi and zero-width marks, and the surrogates of undecodable names.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060\u2066-\u2069\ud800-\udfff"
    "\ufeff\ufffe\uffff]"
)


def marked_text(data: bytes, errors: str = "strict") -> str:
    """UTF-8, or the UTF-16 that Windows tools write behind a byte order mark. It makes no guess."""
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_wide else "utf-8-sig", errors)


def printable(text: str) -> str:
    """Spells out the characters that could move the cursor, reorder a line or hide. Tabs and newlines stay."""
    return _INVISIBLE.sub(lambda match: match[0].encode("unicode_escape").decode("ascii"), text)


def one_line(text: str) -> str:
    """As `printable`, for names and other text that must not start a line of its own."""
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(value: float | None) -> str:
    """Only all is 100%, and only none is 0%."""
    if value is None:
        return "n/a"
    return f"{value if value in (0, 100) else min(max(value, 0.1), 99.9):.1f}%"


def shared_length(first: Sequence[str], second: Sequence[str]) -> int:
    """How many lines, or characters, the two have in common at their start."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(first), len(second)))
