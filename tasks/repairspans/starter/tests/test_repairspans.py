from repairspans import merge, overlaps


def test_nothing_to_merge():
    assert merge([]) == []


def test_distant_intervals_stay_apart():
    assert merge([[1, 3], [7, 9]]) == [[1, 3], [7, 9]]


def test_crossing_intervals_are_joined():
    assert merge([[1, 5], [3, 8]]) == [[1, 8]]


def test_a_shared_end_joins_intervals():
    assert merge([[1, 2], [2, 3]]) == [[1, 3]]


def test_the_result_is_sorted():
    assert merge([[7, 9], [1, 3]]) == [[1, 3], [7, 9]]


def test_distant_intervals_do_not_overlap():
    assert overlaps([1, 3], [7, 9]) is False


def test_a_shared_end_is_an_overlap():
    assert overlaps([1, 2], [2, 3]) is True
