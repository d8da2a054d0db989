from .public import decode, encode

__all__ = ["decode", "encode"]
