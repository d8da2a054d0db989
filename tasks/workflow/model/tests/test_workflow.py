import pytest
from workflow import InvalidProcess, Process, Refused


def stages():
    return {
        "received": {"pay": "paid", "decline": "cancelled"},
        "paid": {"ship": "shipped", "refund": "received"},
        "shipped": {},
        "cancelled": {},
    }


@pytest.fixture
def orders():
    return Process(stages(), {"ship": lambda facts: None if facts.get("address") else "there is no address"})


def test_an_order_goes_all_the_way(orders):
    order = orders.start()
    assert (order.stage, order.is_finished) == ("received", False)
    assert order.advance("pay") == "paid"
    assert order.advance("ship", address="Depot 4") == "shipped"
    assert (order.history, order.is_finished) == (["received", "paid", "shipped"], True)


def test_orders_move_independently(orders):
    one, other = orders.start(), orders.start()
    assert [one.advance("pay"), other.advance("decline"), one.advance("refund")] == ["paid", "cancelled", "received"]


@pytest.mark.parametrize(
    ("before", "event", "reason"),
    [
        ([], "ship", "received allows decline, pay, not ship"),
        (["decline"], "pay", "cancelled is an end"),
        (["pay"], "ship", "there is no address"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(orders, before, event, reason):
    order = orders.start()
    history = ["received", *map(order.advance, before)]
    with pytest.raises(Refused, match=reason):
        order.advance(event)
    assert order.history == history


@pytest.mark.parametrize(
    ("definition", "guards", "reason"),
    [
        ({}, None, "needs a stage"),
        ({"a": {"go": "b"}}, None, "b is not a stage"),
        ({"a": {}, "c": {}, "b": {}}, None, "leads to: b, c"),
        ({"a": {}}, {"y": print, "x": print}, "exist: x, y"),
    ],
)
def test_a_bad_definition_is_refused(definition, guards, reason):
    with pytest.raises(InvalidProcess, match=reason):
        Process(definition, guards)


def test_nothing_changes_behind_its_back():
    definition = stages()
    order = Process(definition).start()
    definition["received"]["pay"] = "shipped"
    order.history.append("shipped")
    assert order.advance("pay") == "paid"


def test_describe():
    assert Process({"open": {"close": "shut"}, "shut": {}}).describe() == ["open --close--> shut"]
