from .public import LRUCache

__all__ = ["LRUCache"]
