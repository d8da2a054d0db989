"""The `audit` entry point. Help and version import nothing, since click alone costs several interpreter starts."""

from __future__ import annotations

import os
import sys

from auditor.cli.commands import COMPLETION_VARIABLE, overview
from auditor.cli.streams import emit, prepare_streams
from auditor.version import __version__

INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    """Returns the exit code."""
    args = sys.argv[1:] if argv is None else argv
    prepare_streams()
    try:
        if not args and (instruction := os.environ.get(COMPLETION_VARIABLE)):
            from auditor.cli.completion import answer

            return answer(instruction)
        if not args:
            emit(sys.stderr, overview())
            return 2
        if args[0] in ("-h", "--help", "--version"):
            return 0 if emit(sys.stdout, f"audit {__version__}\n" if args[0] == "--version" else overview()) else 3
        from auditor.cli.dispatch import dispatch

        return dispatch(args[0], args[1:])
    except KeyboardInterrupt:
        emit(sys.stderr, "Interrupted.\n")
        return INTERRUPTED
