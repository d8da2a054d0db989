"""Choosing how to show progress."""

from __future__ import annotations

import os
from typing import TextIO

from auditor.cli.progress import ProgressLines


def progress_display(stream: TextIO) -> ProgressLines:
    if not stream.isatty() or os.environ.get("TERM") == "dumb":
        return ProgressLines(stream)
    from auditor.cli.progress_bar import ProgressBar

    return ProgressBar(stream)
