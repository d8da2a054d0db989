"""`--report KIND:PATH`: checked before the work starts, and written after it."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from auditor.cli.failures import print_error
from auditor.cli.streams import emit
from auditor.core import CannotAudit, InputError, check_writable, write_atomically
from auditor.reporting import RENDERERS, render_report
from auditor.results import Result


@dataclass(frozen=True)
class Report:
    kind: str
    path: Path | None  # None is standard output


def write_report(report: Report, result: Result) -> bool:
    """Whether it was written. A failure is printed, not raised, so that it costs no other report."""
    content = render_report(report.kind, result)
    if report.path is None:
        return emit(sys.stdout, content)
    try:
        write_atomically(report.path, content)
    except OSError as error:
        print_error(CannotAudit(*_unwritable(report.path, error)))
        return False
    return True


def _parse_all(_context: click.Context, _option: click.Parameter, values: Sequence[str]) -> list[Report]:
    by_target: dict[str, Report] = {}
    for report in map(_parse, values):
        target = os.path.realpath(report.path) if report.path else "standard output"
        if target in by_target:
            raise InputError(f"Two reports would both go to {target}.", "Give each --report a path of its own.")
        by_target[target] = report
    return list(by_target.values())


def _parse(value: str) -> Report:
    kind, _, name = value.partition(":")
    if kind not in RENDERERS or not name:
        problem = "gives no path" if kind in RENDERERS else "names no known kind of report"
        raise InputError(
            f"--report {value} {problem}.",
            f"Write KIND:PATH, such as json:result.json, or json:- for standard output. Kinds: {', '.join(RENDERERS)}.",
        )
    if name in ("-", "/dev/stdout"):
        return Report(kind, None)
    path = Path(os.path.expanduser(name))
    try:
        if name.endswith(("/", os.sep)):
            raise IsADirectoryError(0, "It names a folder")
        check_writable(path)
    except OSError as error:
        raise InputError(*_unwritable(path, error)) from None
    return Report(kind, path)


def _unwritable(path: Path, error: OSError) -> tuple[str, str]:
    return f"Cannot write the report {path}: {error.strerror}.", "Give --report a file that you can write to."


report_option = click.option(
    "--report",
    "reports",
    multiple=True,
    metavar="KIND:PATH",
    callback=_parse_all,
    help=f"Also write a report; PATH - is standard output. Repeatable. Kinds: {', '.join(RENDERERS)}.",
)
