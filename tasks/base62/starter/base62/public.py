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
    return "".join(digits)


def decode(s: str) -> int:
    """Return the id that a code stands for."""
    value = 0
    for character in s:
        worth = ALPHABET.find(character)
        value = value * BASE + worth
    return value
