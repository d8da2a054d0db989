"""Cutting a list into numbered pages."""

import math


def paginate(items: list, page_size: int, page: int = 1) -> dict:
    """Return one page of the items, and where it stands among the others."""
    if not isinstance(page_size, int) or page_size < 1:
        raise ValueError("page_size must be a positive integer")
    total_pages = max(1, math.ceil(len(items) / page_size))
    shown = min(max(page, 1), total_pages)
    start = (shown - 1) * page_size
    return {
        "items": items[start : start + page_size],
        "total_items": len(items),
        "total_pages": total_pages,
        "page": shown,
        "has_next": shown < total_pages,
        "has_prev": shown > 1,
    }
