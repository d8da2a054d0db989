"""The three kinds of escape, each undone once."""

import re

NAMES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'"}
PERCENT = re.compile(r"%(?P<hex>[0-9a-fA-F]{2})")
ENTITY = re.compile(r"&(?:#(?P<decimal>[0-9]+)|#x(?P<hex>[0-9a-fA-F]+)|(?P<name>lt|gt|amp|quot|apos));")
UNICODE = re.compile(r"\\u(?P<hex>[0-9a-fA-F]{4})")


def decode(text: str) -> str:
    for escape in [PERCENT, ENTITY, UNICODE]:
        text = escape.sub(_character, text)
    return text


def _character(match: re.Match) -> str:
    if match.lastgroup == "name":
        return NAMES[match["name"]]
    code = int(match["hex"], 16) if match.lastgroup == "hex" else int(match["decimal"])
    return match.group() if code > 127 else chr(code)
