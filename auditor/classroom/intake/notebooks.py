"""A Jupyter notebook's code cells as one Python file."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import msgspec

from auditor.classroom.intake.draft import parse
from auditor.core import InputError

CELL_MARK = re.compile(r"# Cell (\d+) of ")

_CELL_MAGIC = re.compile(r"\A((?:\s*#.*\n)*\s*)%%(\w+)(.*)")
_RUN_THEIR_BODY = frozenset({"ipytest", "run_pytest", "pytest", "time", "capture", "prun"})
_TIMED = re.compile(r"(\s*(?:[\w, ]+= *)?)%time +(.*)")
_MAGIC = re.compile(r"(\s*)(?:(?:[\w, ]+= *)?[%!].*|\?.*|[\w.]+\?\??\s*|(?:pip|conda|cd|ls|pwd|cat|pytest) .*)")
_MATTERS = re.compile(r"^\s*(?:def|class|assert|async def) ", re.MULTILINE)


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


@dataclass
class Script:
    text: str = ""
    files: dict[str, str] = field(default_factory=dict)  # what its cells write with %%writefile
    starts: dict[int, int] = field(default_factory=dict)  # by cell, counting all kinds from 1: its first line


def read_notebook(name: str, data: bytes) -> Script:
    try:
        cells = msgspec.json.decode(data.removeprefix(b"\xef\xbb\xbf"), type=_Notebook).cells
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise InputError(f"{name} is no readable notebook: {error}.", "Save it again from Jupyter.") from None
    script, lines = Script(), list[str]()
    for number, cell in enumerate(cells, 1):
        source = re.sub(r"\r\n?", "\n", "".join(cell.source)) if cell.cell_type == "code" else ""
        if magic := _CELL_MAGIC.match(source):
            body = source[magic.end() :]
            if magic[2] in ("writefile", "file"):
                _write(script.files, magic[3].split(), body[1:])
            source = f"{magic[1]}# %%{magic[2]}{body}" if magic[2] in _RUN_THEIR_BODY else ""
        if source.strip():
            lines.append(f"# Cell {number} of {name!a}")
            script.starts[number] = len(lines) + 1
            lines += [*_python(source.rstrip(), f"Cell {number} of {name}"), ""]
    script.text = "\n".join(lines)
    return script


def _write(files: dict[str, str], arguments: list[str], body: str) -> None:
    path = PurePosixPath(arguments[-1].strip("'\"") if arguments else "/")
    if not path.is_absolute() and path.parts and ".." not in path.parts and not re.search(r"[\\:\0]", str(path)):
        is_appended = not {"-a", "--append"}.isdisjoint(arguments)
        files[str(path)] = files.get(str(path), "") * is_appended + body.removesuffix("\n") + "\n"


def _python(source: str, called: str) -> list[str]:
    """The parser finds the lines that are IPython's own, so a `%` in a string or in a long expression stays."""
    lines = (textwrap.dedent(source) if source.lstrip("\n")[0] in " \t" else source).split("\n")
    while True:
        try:
            parse("\n".join(lines))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            place = min(getattr(error, "lineno", None) or 1, len(lines)) - 1
            if timed := _TIMED.fullmatch(lines[place]):
                lines[place] = timed[1] + timed[2]
            elif magic := _MAGIC.fullmatch(lines[place]):
                lines[place] = f"{magic[1]}pass"
                while magic[0].endswith("\\") and place + 1 < len(lines):
                    place += 1
                    magic, lines[place] = re.match(".*", lines[place]) or magic, ""
            elif _MATTERS.search(source):
                raise InputError(
                    f"{called} is not Python at its line {place + 1}: {getattr(error, 'msg', error)}.",
                    "Mend or delete that cell.",
                ) from None
            else:  # Jupyter would report it, and go on with the next.
                return [""] * len(lines)
        else:
            return lines
