"""Failures that end an audit, each with its cause, its remedy and its exit code."""


class AuditError(Exception):
    """The audit could not be carried out."""

    exit_code = 3

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause}\n{remedy}".strip())
        self.cause = cause
        self.remedy = remedy


class InputError(AuditError):
    """A wrong call or unusable input."""

    exit_code = 2


class CannotAudit(AuditError):
    """A broken environment or a fault of ours; never the fault of the audited work."""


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
