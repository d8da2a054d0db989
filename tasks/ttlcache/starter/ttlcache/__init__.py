from .public import Cache

__all__ = ["Cache"]
