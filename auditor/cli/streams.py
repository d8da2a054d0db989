"""Standard output and error, which may be closed, ASCII-only, or a pipe whose reader has left."""

from __future__ import annotations

import io
import os
import sys

TYPE_CHECKING = False  # Spares `audit --help` the import of typing.
if TYPE_CHECKING:
    from typing import TextIO


def prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115 (open until the process ends)
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def emit(stream: TextIO, content: str | bytes) -> bool:
    """Whether all is well. A reader that has left, as `head` does, is no fault; a full disk is."""
    try:
        if isinstance(content, bytes):
            stream.buffer.write(content)
        else:
            stream.write(content)
        stream.flush()
    except OSError as error:
        silence(stream)
        if isinstance(error, BrokenPipeError):
            return True
        if stream is not sys.stderr:
            emit(sys.stderr, f"Error: Cannot write to standard output: {error.strerror}.\n")
        return False
    return True


def silence(stream: TextIO) -> None:
    """Keeps Python from complaining of a dead stream when it flushes it on the way out."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
