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
