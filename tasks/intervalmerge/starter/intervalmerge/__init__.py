from .public import merge, subtract

__all__ = ["merge", "subtract"]
