"""One entry of an archive, in the same form for every format."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Literal

from auditor.classroom.intake.limits import Refusal

Parts = tuple[str, ...]
Kind = Literal["file", "folder", "link"]

MAX_NAME = 4096

_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z]:")
_SPECIAL_ON_WINDOWS = re.compile(r".*:.*|[. ]+|(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\..*)?", re.I | re.S)


@dataclass(frozen=True)
class Member:
    parts: Parts
    kind: Kind
    size: int  # as the archive claims
    executable: bool
    position: int  # of the content in the archive; hard links share it
    open: Callable[[], IO[bytes]]  # the content of a file, or the destination of a link


def split_name(name: str) -> Parts:
    if len(name) > MAX_NAME or "\0" in name:
        raise Refusal(f"holds a name that no file can have: {name[:60]!r}")
    parts = _split(name)
    if _ABSOLUTE.match(name) or ".." in parts:
        raise Refusal(f"holds a path that leads out of it: {name!r}")
    return parts


def destination(link: Parts, text: str) -> Parts:
    """Where a link leads, from the top of the archive."""
    steps = list(link[:-1])
    outside = bool(_ABSOLUTE.match(text))
    for part in _split(text):
        if part != "..":
            steps.append(part)
        elif steps:
            steps.pop()
        else:
            outside = True
    if outside:
        raise Refusal(f"holds a link that leads out of it: {'/'.join(link)!r} points to {text!r}")
    return tuple(steps)


def decode_name(raw: bytes) -> str:
    """macOS and Linux tools write UTF-8 without saying so; Windows writes its old code page."""
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        return raw.decode("cp437")


def _split(name: str) -> Parts:
    parts = tuple(part for part in name.replace("\\", "/").split("/") if part not in ("", "."))
    if sys.platform == "win32" and any(part != ".." and _SPECIAL_ON_WINDOWS.fullmatch(part) for part in parts):
        raise Refusal(f"holds a name that is not a plain file on Windows: {name!r}")
    return parts
