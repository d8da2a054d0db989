"""What one run of pytest reported, and how it ended."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Literal, TypeVar

import msgspec

from auditor.worker.protocol import events
from auditor.worker.protocol.events import Event

E = TypeVar("E", bound=Event)
# `unsure`: the way in which it was run may have mattered. `fault`: our own code failed.
Ending = Literal["passed", "failed", "hung", "crashed", "unsure", "fault"]


@dataclass(frozen=True)
class Run:
    events: list[Event] = field(default_factory=list)
    started: list[int] = field(default_factory=list)  # the indexes of the tests that began
    exit_code: int | None = None  # None where we had to stop it
    seconds: float = 0.0
    output: str = ""  # the end of what it printed, where that was asked for
    overrun: str = ""  # where we stopped it for that and not for its time, what it used more than

    @classmethod
    def parse(cls, data: bytes, exit_code: int | None, seconds: float, output: str) -> Run:
        lines = data.split(b"\n")[:-1]
        found = [parse_event(line) for line in lines if not line.isdigit()]
        return cls(found, [int(line[:18]) for line in lines if line.isdigit()], exit_code, seconds, output)

    def all(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    def first(self, kind: type[E]) -> E | None:
        return next((event for event in self.events if isinstance(event, kind)), None)

    def ending(self, usual_exit_code: int = 0) -> Ending:
        kinds = set(map(type, self.events))
        if kinds & {events.Fault, events.NoPytest}:
            return "fault"
        if events.Failed in kinds:
            return "failed"
        if events.Unsure in kinds:
            return "unsure"
        if events.Endless in kinds or self.exit_code is None:
            return "hung"
        if self.exit_code in (0, usual_exit_code):
            return "passed"
        return "crashed" if self.exit_code < 0 else "failed"


def parse_event(line: bytes) -> Event:
    """The audited code can write to the log too, so every field is checked."""
    try:
        kind, fields = json.loads(line)
        return msgspec.convert(fields, events.KINDS[kind])
    except (ValueError, TypeError, KeyError, RecursionError):
        return events.Fault("The run's record is damaged.")
