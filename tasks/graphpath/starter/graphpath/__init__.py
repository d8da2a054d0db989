from .public import shortest

__all__ = ["shortest"]
