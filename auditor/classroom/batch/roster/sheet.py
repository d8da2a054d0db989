"""A table of text that is written back as it came: the same encoding, separator and line ends."""

from __future__ import annotations

import contextlib
import csv
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from auditor.core import InputError

_BOM = "\ufeff"
_MARKED_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MOST_ROWS_ABOVE = 20


@dataclass(frozen=True, slots=True)
class Line:
    number: int  # of its row in a spreadsheet
    text: str

    def cells(self, separator: str) -> list[str]:
        return next(csv.reader(io.StringIO(self.text, newline=""), delimiter=separator))


@dataclass(frozen=True)
class Sheet:
    """From the header on, and without empty rows: no importer takes a title, and some stop at an empty row."""

    encoding: str
    bom: str
    separator: str
    lines: list[Line]

    def filled(self, column: int, values: Mapping[int, str]) -> bytes:
        """`values` are by the number of the line. Every other cell keeps its bytes."""
        cell = re.compile(rf'(?:"(?:[^"]|"")*")?[^{self.separator}\r\n]*')
        texts = [self.bom]
        for line in self.lines:
            text = line.text
            if (value := values.get(line.number)) is not None:
                start = end = -1
                for _ in range(column + 1):
                    match = cell.match(text, end + 1)
                    assert match
                    start, end = match.span()
                is_quoted = text.startswith('"', start) or self.separator in value
                text = text[:start] + (f'"{value}"' if is_quoted else value) + text[end:]
            texts.append(text)
        return "".join(texts).encode(self.encoding, _errors(self.encoding))


def possible_sheets(data: bytes) -> Iterator[Sheet]:
    """One for each separator and each row that may be the header. Only the headings can tell which is meant."""
    if data.startswith(_WORKBOOK_STARTS):
        raise InputError("It is a workbook or an archive, and no text.", "Export the gradebook as CSV.")
    encoding = next((name for name in _MARKED_ENCODINGS if data.startswith(_BOM.encode(name))), None) or _guess(data)
    try:
        text = data.decode(encoding, _errors(encoding))
    except UnicodeError:
        raise InputError(f"It is not the {encoding} that it seems, and may be cut short.", "Export it again.") from None
    bom = _BOM if text.startswith(_BOM) else ""
    for separator in ",;\t:":
        with contextlib.suppress(csv.Error):
            lines = list(_lines(text.removeprefix(bom), separator))
            yield from (Sheet(encoding, bom, separator, lines[n:]) for n in range(min(len(lines), _MOST_ROWS_ABOVE)))


def _lines(text: str, separator: str) -> Iterator[Line]:
    physical = io.StringIO(text, newline="").readlines()
    reader, start = csv.reader(physical, delimiter=separator), 0
    for number, cells in enumerate(reader, 1):
        if any(map(str.strip, cells)):
            yield Line(number, "".join(physical[start : reader.line_num]))
        start = reader.line_num


def _guess(data: bytes) -> str:
    if b"\0" not in data and data.decode(errors="ignore").encode() == data:
        return "utf-8"
    import chardet  # It takes half as much memory as all the rest of a batch.

    encodings = (*_MARKED_ENCODINGS, "cp1252")
    return chardet.detect(data, max_bytes=len(data) or 1, include_encodings=encodings)["encoding"] or "utf-8"


def _errors(encoding: str) -> str:
    """Bytes that mean nothing in the encoding come through unchanged."""
    return "surrogatepass" if "16" in encoding else "surrogateescape"
