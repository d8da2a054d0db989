import pytest
from movavg import Window

CASES = {
    "one of many": (5, [4], (1, 4.0, 4, 4)),
    "filling": (5, [1, 2], (2, 1.5, 1, 2)),
    "full": (3, [5, 1, 3], (3, 3.0, 1, 5)),
    "minimum dropped": (2, [1, 8, 6], (2, 7.0, 6, 8)),
    "maximum dropped": (2, [9, 2, 4], (2, 3.0, 2, 4)),
    "negative": (2, [-4, -1], (2, -2.5, -4, -1)),
    "repeats": (3, [2, 2, 5], (3, 3.0, 2, 5)),
    "size one": (1, [3, 7], (1, 7.0, 7, 7)),
}


@pytest.mark.parametrize(("size", "samples", "expected"), CASES.values(), ids=CASES)
def test_statistics(size, samples, expected):
    window = Window(size)
    for sample in samples:
        window.add(sample)
    assert (len(window), window.mean(), window.min(), window.max()) == expected
    assert isinstance(window.mean(), float)


@pytest.mark.parametrize("method", ["mean", "min", "max"])
def test_an_empty_window_has_no_statistics(method):
    window = Window(3)
    with pytest.raises(ValueError):
        getattr(window, method)()


@pytest.mark.parametrize("size", [0, -1])
def test_the_size_must_be_positive(size):
    with pytest.raises(ValueError):
        Window(size)
