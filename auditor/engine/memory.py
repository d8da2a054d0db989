"""What the engine asks of a cache of verdicts."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from auditor.engine.reach import Tests
from auditor.engine.vetting import Candidate
from auditor.result import Status


class Verdict(NamedTuple):
    status: Status  # killed, timeout, survived or error
    reason: str | None = None
    killer: int | None = None  # the test's index, where it is one of the baseline's
    killed_by: str | None = None


class Memory(Protocol):
    """A `basis` says which tests a verdict rests on. It holds only while a new plan would choose the same ones."""

    def recall(self, candidate: Candidate, basis_of: Callable[[int | None], object]) -> Verdict | None: ...

    def keep(
        self,
        candidate: Candidate,
        verdict: Verdict,
        basis: object,
        ran: Tests,
        entered: Iterable[tuple[str, str]] | None,
    ) -> None: ...
