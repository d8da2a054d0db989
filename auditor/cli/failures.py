"""Every failure reaches the user as a cause and a remedy."""

from __future__ import annotations

import os
import sys

from auditor.cli.streams import emit
from auditor.core import AuditError, printable


def print_error(error: AuditError) -> None:
    if os.environ.get("AUDIT_DEBUG", "") not in ("", "0"):
        import traceback

        emit(sys.stderr, printable("".join(traceback.format_exception(error))))
    emit(sys.stderr, printable(f"Error: {error.cause}\n{error.remedy}".rstrip()) + "\n")
