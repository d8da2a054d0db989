"""The saved grades from which a batch resumes. A record is a stored format: add fields, or raise VERSION."""

from __future__ import annotations

import json
from pathlib import Path

import msgspec

from auditor.classroom.batch.orders import encode
from auditor.core import write_atomically
from auditor.results import Result

VERSION = 1


class Record(msgspec.Struct, kw_only=True):
    version: int
    fingerprint: str  # of the submission, the packet, the tool and the interpreter
    result: Result  # the staff's view, without a name
    published_as: str = ""  # a fingerprint of the folder and the content of its reports, once written in full


def load(path: Path, fingerprint: str) -> Record | None:
    """None where it is missing, damaged, of another version or out of date: the submission is then graded again."""
    try:
        record = msgspec.convert(json.loads(path.read_bytes()), Record)
    except (OSError, ValueError, RecursionError, msgspec.ValidationError):
        return None
    return record if (record.version, record.fingerprint) == (VERSION, fingerprint) else None


def save(path: Path, fingerprint: str, result: Result, published_as: str = "") -> None:
    record = Record(version=VERSION, fingerprint=fingerprint, result=result, published_as=published_as)
    write_atomically(path, encode(record))
