"""Greedy word wrap for a fixed width."""


def wrap(text: str, width: int) -> list[str]:
    """Return the lines of the text."""
    if width <= 0:
        return []
    lines: list[str] = []
    for word in text.split():
        if lines and len(lines[-1]) + 1 + len(word) <= width:
            lines[-1] += " " + word
        else:
            lines.extend(word[start : start + width] for start in range(0, len(word), width))
    return lines
