"""A diagnosis in words."""

from __future__ import annotations

from dataclasses import dataclass

from auditor.core import Diagnosis, Mutant


@dataclass(frozen=True)
class Lead:
    diagnosis: Diagnosis
    explanation: str
    task: str = ""  # the test to write, where one test serves every mutant of the file that has the same task


def subject_of(mutant: Mutant) -> str:
    return f"the module level of `{mutant.file}`" if mutant.function in ("", "<module>") else f"`{mutant.function}`"
