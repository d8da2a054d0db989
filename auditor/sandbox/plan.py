"""What a process needs in order to confine itself."""

from __future__ import annotations

from typing import TypedDict


class Plan(TypedDict):
    """What the launcher is told."""

    controller: int
    report: int  # a pipe that carries the reason for a failed start, or closes empty
    ruleset: int
    passed: list[int]
    cwd: str
    writable: list[str]
    readable: list[str]
    write_rights: int
    filter: bytes
    own_mounts: bool
    memory: int
    file_size: int
    shared_memory: int
    tasks: int
