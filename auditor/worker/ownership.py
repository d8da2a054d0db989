"""Which objects can be reached from one test file alone, so that a change to them is hidden from all other tests."""

from __future__ import annotations

from collections.abc import Iterable

SHARED = ""


class Ownership:
    """Objects go by their ids, so the caller keeps them alive. An owner is the path of a file, or SHARED."""

    def __init__(self) -> None:
        self._members: dict[int, set[int]] = {}
        self._owners: dict[int, str] = {}

    def link(self, holder: object, members: Iterable[object]) -> None:
        self._members.setdefault(id(holder), set()).update(map(id, members))

    def unlink(self, holder: object, member: object) -> None:
        self._members.get(id(holder), set()).discard(id(member))

    def claim(self, objects: Iterable[object], owner: str) -> None:
        """Whatever two owners reach is shared, and stays so."""
        pending = [(thing, owner) for thing in self._members.keys() & map(id, objects)]
        while pending:
            thing, claimant = pending.pop()
            known = self._owners.get(thing)
            if thing in self._members and known not in (claimant, SHARED):
                self._owners[thing] = claimant = claimant if known is None else SHARED
                pending += [(member, claimant) for member in self._members[thing]]

    def holders(self, thing: object) -> list[int]:
        return [holder for holder, members in self._members.items() if id(thing) in members]

    def owner(self, thing: object) -> str:
        return self._owners.get(id(thing), SHARED)
