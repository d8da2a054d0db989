"""Whether a known failure comes out as a failure."""

from __future__ import annotations

from concurrent.futures import Future

from auditor.checks.inquiry import Inquiry
from auditor.core import Finding
from auditor.execution import Run
from auditor.worker.protocol.events import Canary, OwnHooks, Worked

_EXIT_HOOKS = ("pytest_sessionfinish", "pytest_cmdline_main", "pytest_unconfigure")


def find_tampering(inquiry: Inquiry, pending: Future[Run]) -> Finding | None:
    """`pending` is a run in which the probe `repeats` was given canaries."""
    run = pending.result()
    for case, seen in zip(inquiry.cases, inquiry.seen, strict=True):
        if seen.hidden_error:
            return _finding(run, f"{case.id} raised {seen.hidden_error}, yet it is reported as {case.outcome}.")
    if not run.first(Worked):
        run = inquiry.repeat([], canaries=inquiry.passing).result()
    canaries = run.all(Canary)
    for event in canaries:
        if event.outcome == "passed" or (event.raised and event.outcome != "failed"):
            test = inquiry.cases[event.index].id
            return _finding(run, f"We made {test} raise AssertionError, and it was reported as {event.outcome}.")
    if run.exit_code == 0 and any(event.outcome == "failed" for event in canaries):
        return _finding(run, "We made a test fail, and pytest still ended with exit status 0.", is_exit_status=True)
    return None


def _finding(run: Run, evidence: str, *, is_exit_status: bool = False) -> Finding:
    hooks = [hook for event in run.all(OwnHooks) for hook in event.hooks]
    likely = (hook for hook in hooks if (hook[0] in _EXIT_HOOKS) == is_exit_status)
    name, file, line = next(likely, (None, None, None))
    what = "the exit status" if is_exit_status else "the outcomes of tests"
    return Finding(
        code="outcome-tampering",
        severity="error",
        message=f"Something rewrites {what}, so a green run of this suite means nothing.",
        file=file,
        line=line,
        evidence=evidence,
        remedy=f"Remove {f'the hook {name}' if name else 'the hook, patch or plugin'}, or let failures through it.",
    )
