"""Closed integer intervals."""

from collections.abc import Sequence


def overlaps(a: Sequence[int], b: Sequence[int]) -> bool:
    """Whether the intervals have a point in common."""
    return a[0] <= b[1] and b[0] <= a[1]


def merge(intervals: list[Sequence[int]]) -> list[list[int]]:
    """Return new intervals, sorted, with those that overlap joined."""
    merged: list[list[int]] = []
    for start, end in sorted(map(tuple, intervals)):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return merged
