import pytest
from luhn import check_digit, is_valid

COMPLETIONS = [("0", 0), ("1", 8), ("4", 2), ("5", 9), ("9", 1), ("15", 8), ("19", 0), ("1 23", 0), ("7992739871", 3)]


@pytest.mark.parametrize(("partial", "digit"), COMPLETIONS)
def test_check_digit(partial, digit):
    assert check_digit(partial) == digit


@pytest.mark.parametrize(("partial", "digit"), COMPLETIONS)
def test_exactly_one_last_digit_is_valid(partial, digit):
    assert [last for last in range(10) if is_valid(f"{partial}{last}")] == [digit]


def test_a_single_zero_is_valid():
    assert is_valid("0") is True


@pytest.mark.parametrize("text", ["", "  ", "15a8", "15-8", "15\t8", "\u0660"])
def test_what_is_no_number_is_invalid(text):
    assert is_valid(text) is False
