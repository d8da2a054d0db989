import pytest
from slotmerge.intervals import merge_intervals

CASES = {
    "touching": ([(0, 2), (2, 5)], [(0, 5)]),
    "overlapping": ([(1, 4), (3, 7)], [(1, 7)]),
    "nested": ([(0, 9), (2, 4)], [(0, 9)]),
    "gap of one": ([(0, 2), (3, 5)], [(0, 2), (3, 5)]),
    "empty spans": ([(1, 1), (4, 3), (6, 7)], [(6, 7)]),
    "out of order": ([(8, 9), (1, 3)], [(1, 3), (8, 9)]),
    "several blocks": ([(0, 1), (2, 3), (4, 6), (5, 7), (9, 10)], [(0, 1), (2, 3), (4, 7), (9, 10)]),
    "no spans": ([], []),
}


@pytest.mark.parametrize(("spans", "expected"), CASES.values(), ids=CASES)
def test_merge(spans, expected):
    assert merge_intervals(spans) == expected
