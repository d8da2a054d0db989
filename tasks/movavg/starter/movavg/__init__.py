from .public import Window

__all__ = ["Window"]
