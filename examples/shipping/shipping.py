"""What a shop charges to send a parcel. Money is in cents, and weight in grams."""

FREE_FROM = 5000
BASE_RATE = 450
RATE_PER_KILO = 120


def started_kilos(grams):
    """A kilo that is begun is paid in full."""
    if grams <= 0:
        raise ValueError("a parcel must weigh something")
    return (grams + 999) // 1000


def shipping_cost(order_total, grams, express=False):
    """Large orders ship free, unless they go express, which costs double."""
    if order_total >= FREE_FROM and not express:
        return 0
    cost = BASE_RATE + RATE_PER_KILO * started_kilos(grams)
    return cost * 2 if express else cost


def cheapest(offers):
    """The carrier with the lowest price, from (price, carrier) pairs."""
    return sorted(offers)[0][1]
