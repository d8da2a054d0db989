"""The project's TOML and INI files as plain tables."""

from __future__ import annotations

import codecs
import configparser
import tomllib
from typing import Any

from auditor.core import InputError
from auditor.project.tree import Tree

Table = dict[str, Any]


def toml_table(tree: Tree, file: str, *keys: str) -> Table | None:
    """The table at `keys`, or None where the file or the table is absent."""
    if not tree.has_file(file):
        return None
    try:
        data = tree.read(file)
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise ValueError("it begins with the byte order mark (BOM) of UTF-16")
        value: Any = tomllib.loads(data.decode("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"Cannot read {file}: {error}.", "Make it valid TOML, saved as UTF-8.") from None
    for count, key in enumerate(keys, start=1):
        if key not in value:
            return None
        value = value[key]
        if not isinstance(value, dict):
            name = ".".join(keys[:count])
            raise InputError(f"In {file}, `{name}` is not a table.", f"Write it as a section headed [{name}].")
    table: Table = value
    return table


def ini_section(tree: Tree, file: str, section: str) -> Table | None:
    """The section, or None where the file or the section is absent."""
    if not tree.has_file(file) or f"[{section}]" not in (text := tree.skim(file)):
        return None
    parser = configparser.ConfigParser(
        interpolation=None, strict=False, allow_no_value=True, inline_comment_prefixes=("#", ";")
    )
    try:
        parser.read_file(text.splitlines(), source=file)
    # Before Python 3.13, an indented line after a key without a value raises AttributeError.
    except (configparser.Error, AttributeError) as error:
        raise InputError(f"Cannot read {file}: {error}", "Correct the file's syntax.") from None
    return {key: value or "" for key, value in parser.items(section)} if parser.has_section(section) else None
