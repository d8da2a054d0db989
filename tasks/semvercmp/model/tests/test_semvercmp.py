import pytest
from semvercmp import compare

ASCENDING = [
    ("1.9.9", "2.0.0"),
    ("1.2.9", "1.3.0"),
    ("1.0.9", "1.0.10"),
    ("1.0.0", "1.0.1-alpha"),
    ("1.0.0-rc.1", "1.0.0"),
    ("1.0.0-rc.9", "1.0.0-rc.10"),
    ("1.0.0-99", "1.0.0-1a"),
    ("1.0.0-alpha.z", "1.0.0-beta"),
    ("1.0.0-Beta", "1.0.0-alpha"),
    ("1.0.0-rc", "1.0.0-rc.0"),
    ("1.0.0-x-a", "1.0.0-x-b"),
]
LEVEL = [("1.2.3", "1.2.3"), ("1.0.0+1", "1.0.0+2"), ("1.0.0+linux-x64", "1.0.0"), ("1.0.0-rc+7", "1.0.0-rc")]


@pytest.mark.parametrize(("low", "high"), ASCENDING)
def test_order(low, high):
    assert (compare(low, high), compare(high, low)) == (-1, 1)


@pytest.mark.parametrize(("a", "b"), LEVEL)
def test_level(a, b):
    assert (compare(a, b), compare(b, a)) == (0, 0)
