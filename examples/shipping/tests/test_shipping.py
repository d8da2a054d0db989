"""These tests run every line and every branch, and are weak on purpose: `audit mutate` shows where."""

import pytest
from shipping import cheapest, shipping_cost, started_kilos


def test_a_begun_kilo_counts():
    assert started_kilos(1500) == 2


def test_a_negative_weight_is_refused():
    with pytest.raises(ValueError):
        started_kilos(-5)


def test_a_large_order_ships_free():
    assert shipping_cost(9000, 1500) == 0


def test_a_small_order_pays():
    assert shipping_cost(1000, 1500) == 690


def test_express_is_never_free():
    assert shipping_cost(9000, 1500, express=True) > 0


def test_the_cheapest_carrier_wins():
    assert cheapest([(450, "post"), (900, "courier")]) == "post"
