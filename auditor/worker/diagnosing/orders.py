"""The plain data that the controller and the diagnosis probe exchange."""

from __future__ import annotations

from typing import TypedDict

from ..protocol import Edit
from .differences import Difference
from .infection import Sameness


class Bounds(TypedDict):
    """Counts, so that a busy machine gives the same diagnosis."""

    evaluations: int  # of one mutant's expression beside the original's
    tests: int  # compared for one mutant
    work: int  # calls followed and values described, for one mutant


class Order(TypedDict):
    id: str
    edit: Edit
    homes: list[tuple[str, str]]  # for a constant, the modules and names that hold it
    tests: list[int]  # those that may notice it, the most varied first
    heavy: list[int]  # those of them that would use up the work allowed, and are compared only for want of others
    runners: list[int]  # those of them that are known to run its statement


class Observed(TypedDict):
    id: str
    harmless: list[int]  # the tests in which it never computed another value
    alike: list[int]  # those to which every call looked the same
    sameness: Sameness | None
    difference: Difference | None
