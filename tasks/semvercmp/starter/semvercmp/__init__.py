from .public import compare

__all__ = ["compare"]
