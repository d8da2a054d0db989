"""Descriptive statistics of a list of numbers."""

import math


def percentile(values, p):
    """Return the nearest-rank percentile."""
    _require_values(values)
    ordered = sorted(values)
    share = min(p, 100)
    rank = min(math.floor(share * len(ordered) / 100) + 1, len(ordered))
    return ordered[max(rank, 1) - 1]


def mean(values):
    _require_values(values)
    return sum(values) / len(values)


def minimum(values):
    return min(values)


def maximum(values):
    return max(values)


def _require_values(values):
    if not values:
        raise ValueError("there are no values")
