"""Tests whose checks cannot fail: there are none, or they are constant, swallowed, or compare a value with itself."""

from __future__ import annotations

from auditor.checks.inquiry import Inquiry
from auditor.checks.model import Flaw
from auditor.checks.observation import Check, Observation
from auditor.worker.protocol.events import Forced

# A comparison or a copy that runs one of these tests the project's own code.
_OWN_SEMANTICS = {"__eq__", "__ne__", "__le__", "__ge__", "__lt__", "__hash__", "__iter__", "__getitem__", "__reduce__"}
_OWN_SEMANTICS |= {"copy", "__copy__", "__deepcopy__", "__getstate__", "__next__"}


def hollow_checks(inquiry: Inquiry, index: int) -> Flaw | None:
    seen = inquiry.seen[index]
    if not seen.sees_checks or any(_can_fail(check, seen) for check in seen.checks):
        return None
    if not seen.checks:
        return Flaw("no-assertion", "executes no assertion, so only a crash can fail it")
    if comparison := next((check for check in seen.checks if check.kind == "self"), None):
        return _at(inquiry, comparison, "self-comparison", "compares a result only with itself")
    return _at(inquiry, seen.checks[0], "constant-assertion", "asserts only what is always true")


def misleading_checks(inquiry: Inquiry, index: int) -> Flaw | None:
    """One that looks like a check and is none, beside others that are."""
    check = next((check for check in inquiry.seen[index].checks if check.kind == "always-true"), None)
    return check and _at(inquiry, check, "constant-assertion", "has an assertion that is true whatever the code does")


def find_swallowing(inquiry: Inquiry) -> dict[int, Flaw]:
    """The tests that do not fail when their guarded checks do."""
    suspects = [i for i in inquiry.passing if any(c.is_guarded and c.kind == "real" for c in inquiry.seen[i].checks)]
    if not suspects:
        return {}
    run = inquiry.start({"forcing": {"tests": inquiry.chosen(suspects)}}, suspects).result()
    reason = "has an assertion whose failure is caught and dropped"
    return {
        event.index: Flaw(
            "swallowed-assertion",
            reason,
            f"We made it fail, and the test {'was skipped' if event.outcome == 'skipped' else 'passed'}: "
            + _text(inquiry, event.file, event.line),
            event.file,
            event.line,
        )
        for event in run.all(Forced)
        if event.outcome != "failed"
    }


def has_unguarded_check(seen: Observation) -> bool:
    return any(_can_fail(check, seen) and not check.is_guarded for check in seen.checks)


def _can_fail(check: Check, seen: Observation) -> bool:
    if check.kind == "self":
        return any(function.name in _OWN_SEMANTICS for function in seen.functions)
    return check.kind == "real"


def _at(inquiry: Inquiry, check: Check, code: str, reason: str) -> Flaw:
    return Flaw(code, reason, _text(inquiry, check.file, check.line), check.file, check.line)


def _text(inquiry: Inquiry, file: str, line: int) -> str:
    source = inquiry.outlines[file].source
    start = source.line_starts[min(line, len(source.line_starts)) - 1]
    return "".join(source.text[start : start + 200].strip().splitlines()[:1])
