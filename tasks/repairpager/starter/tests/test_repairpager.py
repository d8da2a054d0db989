import pytest
from repairpager import paginate

LETTERS = ["a", "b", "c", "d", "e"]


def test_the_first_page_starts_at_the_first_item():
    assert paginate(LETTERS, 2, 1)["items"] == ["a", "b"]


def test_the_second_page_follows_on():
    assert paginate(LETTERS, 2, 2)["items"] == ["c", "d"]


def test_leftovers_get_a_page():
    assert paginate(LETTERS, 2)["total_pages"] == 3


def test_nothing_follows_the_last_page():
    assert paginate(LETTERS, 2, 3)["has_next"] is False


def test_every_item_is_counted():
    assert paginate(LETTERS, 2)["total_items"] == 5


def test_a_page_size_of_zero_is_refused():
    with pytest.raises(ValueError):
        paginate(LETTERS, 0)
