"""Telling a test that confinement has stopped, which is nobody's failure, from one that fails."""

from __future__ import annotations

import itertools
import os
import re
import shlex
from collections.abc import Iterator

from auditor.core import CannotAudit, plural
from auditor.execution.launcher import users_cache
from auditor.execution.run import Run
from auditor.project import Project
from auditor.sandbox import this_machine
from auditor.worker.protocol.events import Collected, Ended, Failed, Finished, Refused, Uncollectable

_SYSTEM_FILE = re.compile(r"Permission denied: '(/(?:etc|proc|sys|dev|run|usr/share|var/lib)/[^']*)'")
_MISSING_IN_SCRATCH = re.compile(r"No such file or directory: '[^']*/audit-\w+/\d+/tmp/([^']+)'")
_LIFTING = "--allow-write / lifts the guard; mutants can then damage any of your files."
_DENIED = re.compile(r"\[Errno (1|13|95|97)\]|PermissionError|out of pty devices")


def check_refusals(project: Project, run: Run) -> None:
    """Raises where the unchanged code fails for want of something that we withheld."""
    refused = run.all(Refused)
    for who, message, meanwhile in _failures(run):
        if cause := next((each for each in refused if each in meanwhile or each.what in message), None):
            raise _explained(project, who, cause, message)
        _check_message(project, who, message)
        if project.sandbox and not this_machine().has("supervisor") and _DENIED.search(message):
            raise _withheld(f"{who} fails when confined: {message.splitlines()[0]}")


def _check_message(project: Project, who: str, message: str) -> None:
    """For what leaves no record of a refusal."""
    if project.sandbox and (closed := _SYSTEM_FILE.search(message)):
        raise CannotAudit(
            f"{who} fails because confined code cannot read {closed[1]}.",
            "Have the test do without it, or use --no-sandbox inside a throwaway container.",
        )
    cached = None if project.sandbox else _MISSING_IN_SCRATCH.search(message)
    if cached and os.path.lexists(users_cache() / cached[1]):
        raise CannotAudit(
            f"{who} needs {users_cache() / cached[1]}, but each run gets an empty cache folder.",
            f"To use yours, pass --allow-write {shlex.quote(str(users_cache()))}; mutants can then damage it.",
        )
    if message.startswith("InterruptedError") and this_machine().has("supervisor"):
        raise CannotAudit(
            f"{who} fails because one of its signals cut short a call that waited for audit's guard.",
            "Handle the signal with `signal.siginterrupt(number, False)`." if project.sandbox else _LIFTING,
        )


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


def _explained(project: Project, who: str, refusal: Refused, message: str) -> CannotAudit:
    if not refusal.folder:
        return _withheld(f"{who} needs {refusal.what}.")
    words = message.partition("\n")[0]
    instead = "Have the test use `tmp_path` or the temporary folder."
    return CannotAudit(
        f"{who} fails after it was kept from changing {refusal.what}, outside the project.\n{words}".strip(),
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
