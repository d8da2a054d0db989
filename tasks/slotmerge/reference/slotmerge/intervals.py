"""Busy time in a calendar, as half-open spans."""


def merge_intervals(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the sorted, merged spans, without the empty ones."""
    bookable = [span for span in spans if span[0] < span[1]]
    blocks: list[tuple[int, int]] = []
    for start, end in sorted(bookable):
        if blocks:
            opening, reach = blocks[-1]
            if start <= reach:
                blocks[-1] = (opening, max(reach, end))
                continue
        blocks.append((start, end))
    return blocks
