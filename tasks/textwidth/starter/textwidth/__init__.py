from .public import wrap

__all__ = ["wrap"]
