"""Every failure reaches the user as a cause and a remedy."""

from __future__ import annotations

import os
import sys

from auditor.cli.streams import emit
from auditor.errors import AuditError, CannotAudit
from auditor.reporting.text import printable


def as_audit_error(error: Exception) -> AuditError:
    if isinstance(error, AuditError):
        return error
    if isinstance(error, OSError | MemoryError):
        failure = CannotAudit(
            f"The system refused an operation: {type(error).__name__}: {error}",
            "Check free memory, disk space and permissions. AUDIT_DEBUG=1 shows the traceback.",
        )
    else:
        failure = CannotAudit(
            f"audit failed through a fault of its own: {type(error).__name__}: {error}",
            "Run it again with AUDIT_DEBUG=1, and report the traceback as a bug.",
        )
    failure.__cause__ = error
    return failure


def print_error(error: AuditError) -> None:
    if os.environ.get("AUDIT_DEBUG", "") not in ("", "0"):
        import traceback

        emit(sys.stderr, printable("".join(traceback.format_exception(error))))
    emit(sys.stderr, printable(f"Error: {error.cause}\n{error.remedy}".rstrip()) + "\n")
