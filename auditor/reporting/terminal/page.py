"""Lines of text for one terminal. Whatever is written here is made printable, and is never markup."""

from __future__ import annotations

import os
import re
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TextIO, TypeVar

import click

from auditor.core import one_line, printable

Tone = Literal["plain", "strong", "faint", "good", "warning", "bad", "name"]
Span = str | tuple[str, Tone]
Item = TypeVar("Item")

_COLOURS = {"good": "green", "warning": "yellow", "bad": "red", "name": "cyan"}
_CODE = re.compile("`[^`]*`")
_LONGEST_UNBROKEN = 45
_GLUE = "\0"  # `printable` leaves none in the text.


@dataclass(frozen=True)
class Screen:
    """What the reader's terminal can show."""

    width: int = 80
    colour: bool = False
    unicode: bool = False

    @classmethod
    def of(cls, stream: TextIO) -> Screen:
        capable = stream.isatty() and os.environ.get("TERM") != "dumb"
        return cls(
            width=min(max(_columns(stream), 60), 120),
            colour=not os.environ.get("NO_COLOR") and (capable or os.environ.get("FORCE_COLOR", "") not in ("", "0")),
            unicode=capable and (stream.encoding or "").lower().startswith("utf"),
        )


class Page:
    def __init__(self, screen: Screen, *, complete: bool = False) -> None:
        self.screen = screen
        self.complete = complete  # no list is cut short
        self.is_cut = False
        self._lines: list[str] = []

    def text(self) -> str:
        return "".join(f"{line}\n" for line in self._lines)

    def line(self, *spans: Span) -> None:
        self._lines.append("".join(map(self._paint, spans)).rstrip(" "))

    def gap(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def heading(self, title: str) -> None:
        self.gap()
        rule = ("\u2500" if self.screen.unicode else "-") * (self.screen.width - cells(title) - 1)
        self.line((title, "strong"), " ", (rule, "faint"))

    def paragraph(self, text: str, *, lead: Span = "", tone: Tone = "plain") -> None:
        """Wraps the text, hanging from `lead`. Words stay whole, so that paths and ids can be copied."""
        indent = cells(lead if isinstance(lead, str) else lead[0])
        for given in printable(text).expandtabs(4).split("\n"):
            width = self.screen.width - indent
            glued = _CODE.sub(_glue, given)
            for line in textwrap.wrap(glued, width, break_long_words=False, break_on_hyphens=False) or [""]:
                self.line(lead, (line.replace(_GLUE, " "), tone))
                lead = " " * indent

    def first(self, items: Sequence[Item], limit: int) -> Sequence[Item]:
        # "And 1 more" would take the room of the item that it hides.
        return items if self.complete or len(items) <= limit + 1 else items[:limit]

    def more(self, count: int, what: str = "", *, indent: int = 2) -> None:
        if count:
            self.is_cut = True
            self.line(" " * indent, (f"... and {count:,} more {what}".rstrip(), "faint"))

    def _paint(self, span: Span) -> str:
        text, tone = (span, "plain") if isinstance(span, str) else span
        text = one_line(text)
        if not self.screen.colour or tone == "plain" or not text:
            return text
        return click.style(text, fg=_COLOURS.get(tone), bold=tone == "strong" or None, dim=tone == "faint" or None)


def cells(text: str) -> int:
    """The columns that the text takes on a terminal."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(char) else 1 + (unicodedata.east_asian_width(char) in "WF") for char in text)


def _glue(code: re.Match[str]) -> str:
    """Short code stays on one line."""
    return code[0].replace(" ", _GLUE) if len(code[0]) <= _LONGEST_UNBROKEN else code[0]


def _columns(stream: TextIO) -> int:
    if (given := os.environ.get("COLUMNS", "")).isdecimal():
        return int(given)
    try:
        return os.get_terminal_size(stream.fileno()).columns or 80
    except (OSError, ValueError):
        return 80
