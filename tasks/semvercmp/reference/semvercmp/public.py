"""Precedence of Semantic Versioning 2.0 versions."""


def compare(a: str, b: str) -> int:
    """Return -1, 0 or 1 as a is lower than, level with or higher than b."""
    left, right = _key(a), _key(b)
    return (left > right) - (left < right)


def _key(version: str) -> tuple:
    ranked = version.partition("+")[0]
    core, _, pre = ranked.partition("-")
    numbers = [int(part) for part in core.split(".")]
    identifiers = [_identifier(part) for part in pre.split(".")]
    return numbers, not pre, identifiers


def _identifier(text: str) -> tuple:
    is_word = not text.isdigit()
    return is_word, text if is_word else int(text)
