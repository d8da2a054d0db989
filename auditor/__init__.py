"""A test-quality auditor. The names in `__all__` are the whole public API."""

from __future__ import annotations

import importlib

from auditor.version import __version__ as __version__

__all__ = ["AuditError", "Result", "audit", "grade"]

TYPE_CHECKING = False  # Spares `audit --help` the import of typing.
if TYPE_CHECKING:
    from auditor.api import audit, grade
    from auditor.core import AuditError
    from auditor.results import Result

_HOMES = {"audit": "auditor.api", "grade": "auditor.api", "AuditError": "auditor.core", "Result": "auditor.results"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
