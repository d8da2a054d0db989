"""Spelling values for a `task.toml` that a person will go on to edit."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable


def toml_string(text: str) -> str:
    if ('"' in text or "\\" in text) and "'" not in text and text.isprintable():
        return f"'{text}'"  # Code reads better without escapes.
    # JSON's escapes are all TOML's too, but JSON leaves DEL bare.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_string(name)


def toml_list(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(toml_string, texts))}]"


def toml_comment(text: str) -> str:
    """One line, whatever the text holds."""
    return "# " + "".join(character if character.isprintable() else "?" for character in " ".join(text.split()))
