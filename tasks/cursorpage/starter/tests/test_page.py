from cursorpage import Paginator

RECORDS = [{"id": 1, "rank": 30}, {"id": 2, "rank": 10}, {"id": 3, "rank": 20}]


def test_the_first_page_has_the_lowest_ranks():
    assert [record["id"] for record in Paginator(RECORDS, key="rank").page(0, 2)] == [2, 3]


def test_a_page_past_the_end_is_empty():
    assert Paginator(RECORDS).page(5, 2) == []
