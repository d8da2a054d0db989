"""What a keeper is told."""

from __future__ import annotations

from typing import TypedDict


class Plan(TypedDict):
    controller: int
    report: int  # a pipe that carries the reason for a failed start, or closes empty
    ruleset: int  # Landlock's, or -1
    passed: list[int]
    cwd: str
    is_strict: bool
    writable: list[str]
    devices: list[str]  # those that can be opened for writing
    shadowed: list[str]  # folders that can be changed as well, in a layer that only this run sees
    layers: str  # an empty folder for those layers
    write_rights: int
    temp: str  # among the writable folders; it stands in for /dev/shm
    log: str  # the file of the run's events, which hears of each refusal
    filter: bytes
    is_supervised: bool
    own_network: bool
    borrows_sockets: bool
    moves_files: bool  # Landlock lets a file change folders
    memory: int
    file_size: int
    tasks: int
