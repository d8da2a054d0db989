"""Busy time in a calendar, as half-open spans."""


def merge_intervals(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the sorted, merged spans, without the empty ones."""
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if end <= start:
            continue
        if merged:
            last_s, last_e = merged[-1]
            if start < last_e:
                merged[-1] = (last_s, max(last_e, end))
                continue
        merged.append((start, end))
    return merged
