import pytest
from repairpager import paginate

# The items, the size and the page asked for; then the items, the page and the number of pages expected.
CASES = {
    "middle": ("abcdefg", 3, 2, "def", 2, 3),
    "leftovers": ("abcdefg", 3, 3, "g", 3, 3),
    "exact multiple": ("abcdef", 3, 2, "def", 2, 2),
    "one to a page": ("abc", 1, 1, "a", 1, 3),
    "nothing": ("", 3, 1, "", 1, 1),
    "beyond the end": ("abcde", 2, 9, "e", 3, 3),
    "beyond the only page": ("ab", 2, 2, "ab", 1, 1),
    "page zero": ("abcde", 2, 0, "ab", 1, 3),
    "negative page": ("abcde", 2, -2, "ab", 1, 3),
}


@pytest.mark.parametrize(("items", "size", "asked", "shown", "page", "pages"), CASES.values(), ids=CASES)
def test_page(items, size, asked, shown, page, pages):
    assert paginate(list(items), size, asked) == {
        "items": list(shown),
        "total_items": len(items),
        "total_pages": pages,
        "page": page,
        "has_next": page != pages,
        "has_prev": page != 1,
    }


def test_the_first_page_is_the_default():
    assert paginate([1, 2, 3], 2)["items"] == [1, 2]


@pytest.mark.parametrize("size", [0, -1, 2.5, "2"])
def test_bad_sizes_are_refused(size):
    with pytest.raises(ValueError):
        paginate([1, 2, 3], size)
