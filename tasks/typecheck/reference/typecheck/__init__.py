"""A type checker for a small expression language."""

from typecheck.checker import check
from typecheck.coordinator import Coordinator
from typecheck.relations import UnifyError, unify

__all__ = ["Coordinator", "UnifyError", "check", "unify"]
