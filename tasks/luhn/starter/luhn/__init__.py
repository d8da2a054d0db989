from .public import check_digit, is_valid

__all__ = ["check_digit", "is_valid"]
