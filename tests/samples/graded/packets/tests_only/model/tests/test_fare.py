import pytest

from fare import fare


@pytest.mark.parametrize("age, price", [(0, 2), (11, 2), (12, 5)])
def test_price(age, price):
    assert fare(age) == price


def test_negative():
    with pytest.raises(ValueError):
        fare(-1)
