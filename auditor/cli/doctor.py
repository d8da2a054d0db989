"""`audit doctor`."""

from __future__ import annotations

import os
import platform
import sys
import textwrap

import click

from auditor.cli.streams import emit
from auditor.core import one_line
from auditor.project import usable_cores
from auditor.reporting import Screen
from auditor.sandbox import CONTAINER, Machine, this_machine
from auditor.version import __version__

_MEANS = {
    "landlock": ("Landlock", "stops reading and writing"),
    "filter": ("Seccomp filter", "closes the calls that Landlock does not cover"),
    "supervisor": ("Seccomp supervisor", "stands in for what Landlock lacks, and names what is refused"),
    "namespaces": ("User namespaces", "give a run its own loopback, and a mutant a stand-in for outside files"),
    "seatbelt": ("Seatbelt", "stops writing"),
    "strict-seatbelt": ("Seatbelt, strictly", "stops reading, signals and the network too"),
}
_INDENT = 22


@click.command()
def doctor() -> int:
    """Say what this machine can do, and why. Each means of confinement is tried, whatever the system's version."""
    machine, width = this_machine(), Screen.of(sys.stdout).width
    sections = [_system(), _commands(machine), _means(machine)]
    text = "\n\n".join("\n".join(_row(*row, width) for row in rows) for rows in sections if rows)
    if machine.why_not_strict:
        text += f"\n\nTo grade in a Linux container:\n  {CONTAINER}"
    emit(sys.stdout, f"{text}\n")
    return 0


def _system() -> list[tuple[str, str]]:
    engine = "fast" if hasattr(os, "fork") else "a new pytest for each mutant, since this system has no fork"
    return [
        ("audit", f"{__version__}, on Python {platform.python_version()} ({sys.executable})"),
        ("System", f"{platform.system()} {platform.release()} on {platform.machine()}, {usable_cores()} cores"),
        ("Engine", engine),
    ]


def _commands(machine: Machine) -> list[tuple[str, str]]:
    guard = "yes. The kernel keeps the tests from changing files outside their copy."
    if not machine.guards_in_the_kernel:
        guard = "yes, behind a guard in the interpreter. It stops Python's own changes to files outside the copy, "
        guard += "but not those of C code or other programs."
    elif not (machine.has("supervisor") or machine.has("seatbelt")):
        guard += " Only a guard in the interpreter protects their modes and times."
    if reason := machine.why_not_strict:
        return [("mutate, check", guard), ("--explain", "yes, guarded alike."), ("grade, batch", f"no. {reason}")]
    rows = [("mutate, check", guard), ("--explain", "yes, confined."), ("grade, batch", "yes, confined.")]
    withheld = [f"Tests that need {what} cannot be graded, since {why}." for what, why in machine.withheld.items()]
    allowed = "Tests may serve on loopback, open a terminal, read /proc/self and use multiprocessing."
    return [*rows, *(("", sentence) for sentence in withheld or [allowed])]


def _means(machine: Machine) -> list[tuple[str, str]]:
    rows = []
    for means, (label, use) in _MEANS.items():
        if machine.has(means) and means == "landlock":
            extras = ", ".join(sorted(machine.landlock))
            rows.append(
                (label, f"yes: version {machine.landlock_version} {use}" + f", and governs {extras}" * bool(extras))
            )
        elif means in machine.troubles:
            rows.append((label, f"yes: {use}" if machine.has(means) else f"no: {machine.troubles[means]}"))
    return rows


def _row(label: str, text: str, width: int) -> str:
    first, later = label.ljust(_INDENT), " " * _INDENT
    return textwrap.fill(one_line(text), width, initial_indent=first, subsequent_indent=later, break_long_words=False)
