"""Telling values apart for certain, which is possible only for plain data."""

from __future__ import annotations

from ..process.values import is_atom

_MOST_PARTS = 2000


def spell(value: object) -> str | None:
    """Equal for two values only if nothing could tell them apart; None where that is not known."""
    pending, words = [value], list[str]()
    while pending:
        part = pending.pop()
        kind = type(part)
        if type(part) is int:
            words.append(hex(part))
        elif is_atom(part):
            words.append(ascii(part))
        elif type(part) is dict or type(part) is list or type(part) is tuple or type(part) is set:
            if len(words) + len(pending) + len(part) > _MOST_PARTS:
                return None
            words.append(f"{kind.__name__}{len(part)}")
            pending.extend(part.items() if type(part) is dict else part)
        else:
            return None
    return " ".join(words)
