"""The Luhn checksum, as on payment cards."""


def is_valid(number: str) -> bool:
    """Return whether the number passes the checksum."""
    return _total(number) % 10 == 0


def check_digit(partial: str) -> int:
    """Return the digit that completes the number."""
    total = _total(partial + "0")
    return 10 - total % 10


def _total(digits: str) -> int:
    total = 0
    for place, digit in enumerate(digits):
        worth = int(digit)
        if place % 2:
            worth *= 2
            if worth > 9:
                worth -= 10
        total += worth
    return total
