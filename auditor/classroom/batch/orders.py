"""What is sent to whatever grades, on this machine or another, and what comes back."""

from __future__ import annotations

import json
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import msgspec

from auditor.classroom.packets.model import Packet
from auditor.core import AuditError
from auditor.results import Failure, Result
from auditor.version import __version__


@dataclass(frozen=True)
class Terms:
    """How every submission of a batch is graded."""

    packet: Packet | None  # without one, each submission's tests are held against its own code
    python: str | None
    sandbox: bool
    seconds: float  # for one submission, on the wall


class Graders(Protocol):
    environment: str  # a fingerprint of the interpreters that grade

    def capacity(self) -> int:
        """How many submissions to keep under way. Raises AuditError once nothing is left to grade them."""

    def submit(self, root: Path) -> Future[bytes]:
        """The encoded result of the project at `root`. Its verdict is `error` where there is no grade."""


def not_graded(error: AuditError) -> Result:
    return Result(tool_version=__version__, command="grade", verdict="error", error=Failure(error.cause, error.remedy))


def encode(value: object) -> bytes:
    """One line of JSON. Not by msgspec, which refuses the surrogates that stand for an undecodable file name."""
    return json.dumps(msgspec.to_builtins(value)).encode("ascii")


def decode(data: bytes) -> Result:
    return msgspec.convert(json.loads(data), Result)
