"""Making up a string that a regular expression matches, since a pattern in the code describes the inputs it is for."""

from __future__ import annotations

import functools
import importlib
import re
from random import Random
from typing import Any

from ..process.quiet import quietly

_PARSER = "re._parser" if hasattr(re, "_parser") else "sre_parse"

_CATEGORIES = {"CATEGORY_DIGIT": "0127", "CATEGORY_SPACE": " ", "CATEGORY_WORD": "abA1_", "CATEGORY_NOT_WORD": " -."}
_ANYTHING = "abtxA1 -"


def matching_text(pattern: str, random: Random) -> str:
    """The pattern itself where it is none."""
    parsed = _parsed(pattern)
    return pattern if parsed is None else _sample(parsed, random)[:200]


@functools.cache
def _parsed(pattern: str) -> Any:
    try:
        with quietly():
            is_laid_out = "\n " in pattern
            return importlib.import_module(_PARSER).parse("(?x)" * is_laid_out + pattern)
    except Exception:  # The parser is private, so we rely on nothing about it.
        return None


def _sample(items: Any, random: Random) -> str:
    return "".join(_sample_one(str(operation), argument, random) for operation, argument in items)


def _sample_one(operation: str, argument: Any, random: Random) -> str:
    match operation:
        case "LITERAL":
            return chr(argument)
        case "RANGE":
            return chr(random.choice([*argument, random.randint(*argument)]))
        case "CATEGORY":
            return random.choice(_CATEGORIES.get(str(argument), "abx"))
        case "IN" if str(argument[0][0]) != "NEGATE":
            return _sample([random.choice(argument)], random)
        case "IN" | "ANY" | "NOT_LITERAL":
            return random.choice(_ANYTHING)
        case "BRANCH":
            return _sample(random.choice(argument[1]), random)
        case "SUBPATTERN":
            return _sample(argument[-1], random)
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            least, most, repeated = argument
            count = min(random.randint(least, min(most, least + 2)), 64)
            return "".join(_sample(repeated, random) for _ in range(count))
    return ""
