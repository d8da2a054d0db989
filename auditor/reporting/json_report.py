"""The result as JSON."""

from __future__ import annotations

import json

import msgspec

from auditor.result import Result


def render(result: Result) -> bytes:
    if result.grade is None:  # Only a grade has the key at all.
        result = msgspec.structs.replace(result, grade=msgspec.UNSET)
    try:
        return msgspec.json.format(msgspec.json.encode(result), indent=2) + b"\n"
    except UnicodeEncodeError:
        # UTF-8 cannot hold the surrogates of an undecodable file name; `\udcff` escapes can.
        return json.dumps(msgspec.to_builtins(result), indent=2).encode("ascii") + b"\n"
