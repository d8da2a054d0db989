from .public import parse_csv

__all__ = ["parse_csv"]
