"""Spelling values for a `task.toml` that a person will go on to edit."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import fields


def toml_string(text: str) -> str:
    if ('"' in text or "\\" in text) and "'" not in text and text.isprintable():
        return f"'{text}'"  # Code reads better without escapes.
    # JSON's escapes are all TOML's too, but JSON leaves DEL bare.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_string(name)


def toml_text(text: str) -> str:
    """On several lines, where that needs no escapes."""
    is_plain = "'''" not in text and text.endswith("\n") and text.replace("\n", "").isprintable()
    return f"'''\n{text}'''" if is_plain else toml_string(text)


def toml_value(value: object) -> str:
    if isinstance(value, Struct):
        return f"{{ {', '.join(toml_fields(value))} }}"
    if isinstance(value, tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    return toml_string(value) if isinstance(value, str) else f"{value:g}"


def toml_fields(record: Struct, keys: Iterable[str] = ()) -> list[str]:
    """`key = value`, for those that are not at their default."""
    defaults = {field.name: field.default for field in fields(record)}
    values = {key: getattr(record, key) for key in keys or defaults}
    return [f"{key} = {toml_value(value)}" for key, value in values.items() if value != defaults[key]]


def toml_comment(text: str) -> str:
    """One line, whatever the text holds."""
    return "# " + "".join(character if character.isprintable() else "?" for character in " ".join(text.split()))
