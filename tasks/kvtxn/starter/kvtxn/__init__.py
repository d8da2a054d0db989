from kvtxn.public import Store

__all__ = ["Store"]
