"""Telling a test that confinement has stopped, which is nobody's failure, from one that fails."""

from __future__ import annotations

import itertools
import os
import re
import shlex
from collections.abc import Iterator

from auditor.core import CannotAudit, plural
from auditor.execution.run import Run
from auditor.project import Project
from auditor.sandbox import this_machine
from auditor.worker.protocol.events import Collected, Ended, Failed, Finished, Refused, Uncollectable

_DENIED = re.compile(r"\[Errno (1|13|95|97)\]|PermissionError|out of pty devices")


def check_refusals(project: Project, run: Run) -> None:
    """Raises where the unchanged code fails for want of something that we withheld."""
    refused = run.all(Refused)
    for who, message, meanwhile in _failures(run):
        if cause := next((each for each in refused if each in meanwhile or each.what in message), None):
            raise _explained(project, who, cause)
        if project.sandbox and not this_machine().has("supervisor") and _DENIED.search(message):
            raise _withheld(f"{who} fails when confined: {message.splitlines()[0]}")


def tolerated(project: Project, run: Run) -> list[str]:
    """A notice of the changes that the tests did without."""
    paths = {event.what: event for event in run.all(Refused) if event.folder}
    if not paths:
        return []
    first, more = next(iter(paths.values())), len(paths) - 1
    named = f"{first.what} and {plural(more, 'other file')}" if more else first.what
    return [f"The tests were kept from changing {named}, outside the project. {_allowing(project, first)}".strip()]


def new_refusals(run: Run, baseline: Run) -> list[Refused]:
    """Those before a mutant's first failure that the unchanged code does not meet. New files may have random names."""
    usual = baseline.all(Refused)
    paths, folders = {event.what for event in usual}, {event.folder for event in usual}
    return [
        event
        for event in itertools.takewhile(lambda event: not isinstance(event, Failed), run.events)
        if isinstance(event, Refused) and event.what not in paths
        if event.folder not in folders or os.path.lexists(event.what)
    ]


def _failures(run: Run) -> Iterator[tuple[str, str, list[Refused]]]:
    """Who fails, with what words, and what was refused meanwhile."""
    tests = [test["key"]["id"] for event in run.all(Collected)[:1] for test in event.tests]
    meanwhile: list[Refused] = []
    for event in run.events:
        if isinstance(event, Refused):
            meanwhile.append(event)
        elif isinstance(event, Uncollectable):
            yield event.file or event.id or "The suite", event.message, meanwhile
        elif isinstance(event, Finished) and event.outcome == "failed" and event.index < len(tests):
            yield tests[event.index], event.message, meanwhile
        meanwhile = [] if isinstance(event, Collected | Finished) else meanwhile
    has_failed_otherwise = any(event.outcome == "failed" for event in run.all(Finished)) or run.first(Uncollectable)
    if run.exit_code not in (0, 5) and not (has_failed_otherwise and run.first(Ended)):
        yield "The suite", "", meanwhile


def _explained(project: Project, who: str, refusal: Refused) -> CannotAudit:
    if not refusal.folder:
        return _withheld(f"{who} needs {refusal.what}.")
    instead = "Have the test use `tmp_path` or the temporary folder."
    return CannotAudit(
        f"{who} fails because it was kept from changing {refusal.what}, outside the project.",
        f"{instead} {_allowing(project, refusal)}".strip(),
    )


def _allowing(project: Project, refusal: Refused) -> str:
    if project.untrusted:
        return ""
    return f"To allow it, pass --allow-write {shlex.quote(refusal.folder)}; mutants can then damage what is there."


def _withheld(cause: str) -> CannotAudit:
    reasons = "; nor ".join(f"{what}, since {why}" for what, why in this_machine().withheld.items())
    return CannotAudit(
        f"{cause}\nThis machine cannot safely allow {reasons}.",
        "Use another machine, or --no-sandbox inside a throwaway container. `audit doctor` says what works here.",
    )
