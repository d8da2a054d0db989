"""What one run of pytest reported, and what that says of a mutant."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, Literal

Event = dict[str, Any]
# `unsure`: the way in which it was run may have mattered. `fault`: our own code failed.
Ending = Literal["passed", "failed", "hung", "crashed", "unsure", "fault"]


@dataclass(frozen=True)
class Run:
    events: list[Event] = field(default_factory=list)
    last_started: int = -1  # the position of the last test that began
    exit_code: int | None = None  # None where we had to stop it
    seconds: float = 0.0
    output: str = ""  # the end of what it printed, where that was asked for

    @classmethod
    def parse(cls, data: bytes, exit_code: int | None, seconds: float, output: str) -> Run:
        events, last_started = [], -1
        for line in data.split(b"\n")[:-1]:
            if line.isdigit():
                last_started += 1
                continue
            try:
                event = json.loads(line)
            except (ValueError, RecursionError):
                event = None
            is_event = isinstance(event, dict) and "kind" in event
            events.append(event if is_event else {"kind": "fault", "message": "The run's record is damaged."})
        return cls(events, last_started, exit_code, seconds, output)

    @classmethod
    def of(cls, kind: str, **fields: object) -> Run:
        return cls([{"kind": kind, **fields}])

    def all(self, kind: str) -> list[Event]:
        return [event for event in self.events if event["kind"] == kind]

    def first(self, kind: str) -> Event | None:
        return next((event for event in self.events if event["kind"] == kind), None)

    def ending(self, usual_exit_code: int = 0) -> Ending:
        kinds = {event["kind"] for event in self.events}
        if kinds & {"fault", "no-pytest"}:
            return "fault"
        if "failed" in kinds:
            return "failed"
        if "unsure" in kinds:
            return "unsure"
        if "endless" in kinds or self.exit_code is None:
            return "hung"
        if self.exit_code in (0, usual_exit_code):
            return "passed"
        return "crashed" if self.exit_code < 0 else "failed"
