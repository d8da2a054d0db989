"""What the controller asks of the guard in the interpreter. It is a file beside the setup, where there is any."""

from __future__ import annotations

from typing import TypedDict


class Fence(TypedDict):
    events: str
    writable: list[str]  # none where changes to files need no watching
    sockets: list[list[int]] | None  # the families and types that confinement allows, where it lacks some
    is_for_children: bool  # the Pythons that tests start get it too
