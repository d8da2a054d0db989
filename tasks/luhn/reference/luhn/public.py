"""The Luhn checksum, as on payment cards."""


def is_valid(number: str) -> bool:
    """Return whether the number passes the checksum."""
    digits = _compact(number)
    if not digits:
        return False
    if not (digits.isascii() and digits.isdigit()):
        return False
    return _total(digits) % 10 == 0


def check_digit(partial: str) -> int:
    """Return the digit that completes the number."""
    total = _total(_compact(partial) + "0")
    return -total % 10


def _compact(text: str) -> str:
    return text.replace(" ", "")


def _total(digits: str) -> int:
    total = 0
    for place, digit in enumerate(reversed(digits)):
        worth = int(digit)
        if place % 2:
            worth *= 2
            if worth > 9:
                worth -= 9
        total += worth
    return total
