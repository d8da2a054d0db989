import pytest

from postage import price


@pytest.mark.parametrize("grams, cost", [(1, 2), (50, 2), (99, 2), (100, 2), (101, 5), (900, 5)])
def test_price(grams, cost):
    assert price(grams) == cost
