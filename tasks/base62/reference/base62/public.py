"""Integers as short codes that are safe in a URL."""

ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
BASE = len(ALPHABET)


def encode(n: int) -> str:
    """Return the code of an id."""
    if n < 0:
        raise ValueError("an id cannot be negative")
    digits = []
    while n:
        n, worth = divmod(n, BASE)
        digits.append(ALPHABET[worth])
    return "".join(reversed(digits)) or "0"


def decode(s: str) -> int:
    """Return the id that a code stands for."""
    if not s:
        raise ValueError("a code cannot be empty")
    value = 0
    for character in s:
        worth = ALPHABET.find(character)
        if worth < 0:
            raise ValueError(f"{character!r} is not a digit")
        value = value * BASE + worth
    return value
