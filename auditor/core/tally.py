"""Mutants counted and grouped, as every report needs them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from auditor.core.records import DETECTED, UNDETECTED, Mutant

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def by_function(mutants: Iterable[Mutant]) -> dict[tuple[str, str], list[Mutant]]:
    """By file and function, in the order of the source."""
    ordered = sorted(mutants, key=lambda mutant: (mutant.file, mutant.line, mutant.column))
    return grouped(ordered, lambda mutant: (mutant.file, mutant.function))


def with_status(mutants: Iterable[Mutant], *statuses: str) -> list[Mutant]:
    return [mutant for mutant in mutants if mutant.status in statuses]


def judged(mutants: Iterable[Mutant]) -> list[Mutant]:
    """The mutants that count towards a score."""
    return with_status(mutants, *DETECTED, *UNDETECTED)


def count_statuses(mutants: Iterable[Mutant]) -> Counter[str]:
    return Counter(mutant.status for mutant in mutants)


def exact_score(mutants: Iterable[Mutant], *, detected: int = 0, undetected: int = 0) -> float | None:
    """The share of judged mutants that the tests detected, as a percentage; as if there were so many more."""
    judged = [mutant.status in DETECTED for mutant in mutants if mutant.status in DETECTED + UNDETECTED]
    total = len(judged) + detected + undetected
    return 100 * (sum(judged) + detected) / total if total else None


def percentage(exact: float) -> float:
    """To one decimal, but 0 and 100 only when they are true."""
    return exact if exact in (0, 100) else min(max(round(exact, 1), 0.1), 99.9)
