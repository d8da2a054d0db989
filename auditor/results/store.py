"""Results on disk: the last audit, kept outside the audited tree, and any JSON report."""

from __future__ import annotations

import json
import os
from pathlib import Path

import msgspec

from auditor.core import InputError, write_atomically
from auditor.results.model import SCHEMA_VERSION, Result

_REMEDY = "Run the audit again; `--report json:PATH` writes a result to a file."


def last_result_path() -> Path:
    folder = os.environ.get("AUDIT_STATE_DIR")
    if not folder:
        import platformdirs

        folder = platformdirs.user_state_dir("audit", appauthor=False)
    return Path(folder, "last-result.json")


def remember(result: Result) -> bool:
    """Whether the result could be kept. It is a convenience, and never worth failing an audit for."""
    try:
        path = last_result_path()
        # A result holds the project's source text.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, to_json(result), mode=0o600)
    except (OSError, RuntimeError):  # RuntimeError: the user has no home folder
        return False
    return True


def load_last_result() -> Result:
    path = last_result_path()
    if not os.path.exists(path):
        raise InputError("No audit has been stored yet.", "Run `audit mutate PATH` first.")
    return load_result(path)


def load_result(path: Path) -> Result:
    # The standard parser, since it takes escaped surrogates, a BOM, and the UTF-16 that PowerShell's `>` writes.
    try:
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.", _REMEDY) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged, or is not JSON: {error}.", _REMEDY) from None
    schema = data.get("schema") if isinstance(data, dict) else None
    if type(schema) is not int or schema < 1:
        raise InputError(f"{path} is not the result of an audit: it has no `schema` number.", _REMEDY)
    if schema > SCHEMA_VERSION:
        raise InputError(
            f"{path} comes from a newer audit: its schema is {schema}, and this release reads {SCHEMA_VERSION}.",
            "Upgrade audit, or run the audit again with this release.",
        )
    try:
        result = msgspec.convert(data, Result)
    except ValueError as error:
        raise InputError(f"{path} is damaged: {error}.", _REMEDY) from None
    if "score_unfiltered" in data:
        return result
    from auditor.results.upgrading import upgrade

    return upgrade(result)


def to_json(result: Result) -> bytes:
    if result.grade is None:  # Only a grade has the key at all.
        result = msgspec.structs.replace(result, grade=msgspec.UNSET)
    try:
        return msgspec.json.format(msgspec.json.encode(result), indent=2) + b"\n"
    except UnicodeEncodeError:
        # UTF-8 cannot hold the surrogates of an undecodable file name; `\udcff` escapes can.
        return json.dumps(msgspec.to_builtins(result), indent=2).encode("ascii") + b"\n"
