from .public import TokenBucket

__all__ = ["TokenBucket"]
