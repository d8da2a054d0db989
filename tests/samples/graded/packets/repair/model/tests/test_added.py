import pytest

from clamp import clamp


@pytest.mark.parametrize("value, clamped", [(1, 2), (2, 2), (4, 4), (8, 7)])
def test_clamp(value, clamped):
    assert clamp(value, 2, 7) == clamped
