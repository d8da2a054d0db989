"""Sets of points, as lists of half-open intervals."""


def merge(intervals) -> list[tuple[int, int]]:
    """Return the union of the intervals, in canonical form."""
    merged: list[tuple[int, int]] = []
    for start, end in intervals:
        if merged and start < merged[-1][1]:
            first, reach = merged.pop()
            merged.append((first, max(reach, end)))
        else:
            merged.append((start, end))
    return merged


def subtract(a, b) -> list[tuple[int, int]]:
    """Return what is in a and not in b, in canonical form."""
    holes = sorted(hole for hole in b if hole[0] < hole[1])
    pieces = []
    for start, end in merge(a):
        cursor = start
        for low, high in holes:
            if high > start and low < end:
                pieces.append((cursor, max(low, start)))
                cursor = min(high, end)
        pieces.append((cursor, end))
    return pieces
