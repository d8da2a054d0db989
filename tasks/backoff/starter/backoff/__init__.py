from .public import Backoff

__all__ = ["Backoff"]
