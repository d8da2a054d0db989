from repairspans.public import merge, overlaps

__all__ = ["merge", "overlaps"]
