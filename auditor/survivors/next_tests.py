"""The few tests most worth writing, each with the undetected mutants that it is for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

from auditor.core import UNDETECTED, Mutant, NextTest, OperatorNote, grouped, with_status
from auditor.survivors.leads import subject_of

MOST_NEXT_TESTS = 3
_LONGEST_CALL = 60


def choose_next_tests(mutants: Iterable[Mutant], operators: Mapping[str, OperatorNote]) -> list[NextTest]:
    def same_test(mutant: Mutant) -> tuple[str, ...]:
        return (mutant.witness.test,) if mutant.witness else (mutant.file, mutant.suggestion or mutant.id)

    def worth(group: list[Mutant]) -> tuple[int, ...]:
        first = _leader(group)
        may_not_matter = bool(first.inputs_tried and not first.witness)
        is_concrete = bool(first.witness or first.suggestion)
        return not may_not_matter, is_concrete, len(group), first.function != "<module>", first.diagnosis != "unknown"

    groups = sorted(grouped(with_status(mutants, *UNDETECTED), same_test).values(), key=worth, reverse=True)
    chosen = []
    for group in groups[:MOST_NEXT_TESTS]:
        first = _leader(group)
        note = operators.get(first.operator)
        title = _witness_title(first, first.witness.call) if first.witness else first.suggestion
        ids = [first.id, *(mutant.id for mutant in group if mutant is not first)]
        test = first.witness.test if first.witness else None
        lesson = note.lesson if note else ""
        chosen.append(NextTest(title or plain_title(first), lesson, ids, first.file, first.line, test))
    return chosen


def plain_title(mutant: Mutant) -> str:
    """One that gives no input away."""
    subject = subject_of(mutant)
    titles = {
        "not-reached": f"Run line {mutant.line} of {subject}",
        "missing-input": f"Give {subject} an input on which line {mutant.line} matters",
        "missing-assertion": f"Assert more of what {subject} does",
    }
    return titles.get(mutant.diagnosis or "", f"Test line {mutant.line} of {subject} more closely")


def _witness_title(mutant: Mutant, call: str) -> str:
    return f"Add a test of {f'`{call}`' if len(call) <= _LONGEST_CALL else subject_of(mutant)}"


def _leader(group: list[Mutant]) -> Mutant:
    """The one whose lesson fits best: in a function, and of the group's most common family."""
    families = Counter(mutant.family for mutant in group)
    return max(group, key=lambda m: (m.function != "<module>", m.family == "boundary", families[m.family]))
