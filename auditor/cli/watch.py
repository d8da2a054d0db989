"""`audit mutate --watch`: an audit after every save, with what changed since the last."""

from __future__ import annotations

import contextlib
import os
import sys
import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NoReturn

from auditor.cli.delivery import run_and_deliver
from auditor.cli.failures import print_error
from auditor.cli.reports import Report
from auditor.cli.streams import emit
from auditor.core import InputError, Observer
from auditor.project import Tree
from auditor.results import Result, compare

POLL_SECONDS = 0.3
_LITTER = ("~", ".swp", ".swx", ".tmp", ".log", ".pyc")

Stamps = dict[str, tuple[int, int]]


def watch(path: str, work: Callable[[Observer], Result], reports: Sequence[Report], *, is_verbose: bool) -> NoReturn:
    """Ends only by an interrupt, or where the first audit finds the call itself wrong."""
    if any(report.path is None for report in reports):
        raise InputError("--watch cannot write its reports to standard output.", "Give --report a file.")
    root = Path(os.path.realpath(os.path.expanduser(path)))
    outputs = {report.path.resolve() for report in reports if report.path}
    last: Result | None = None

    def audit_and_compare(observer: Observer) -> Result:
        nonlocal last
        result = work(observer)
        result.comparison = compare(result, last) if last else None
        # A half-written test judges nothing, and would make every old survivor look new afterwards.
        last = result if result.score is not None or last is None else last
        return result

    while True:
        before = _stamps(root, outputs)
        try:
            run_and_deliver("mutate", audit_and_compare, reports, is_verbose=is_verbose)
        except InputError as error:
            if last is None:
                raise
            print_error(error)
        emit(sys.stderr, f"\nWatching {root}. Save a file to audit again; Ctrl-C stops.\n")
        changed = _wait_for_change(root, outputs, before)
        emit(sys.stderr, f"\nChanged: {changed[0]!r}{f' and {len(changed) - 1:,} more' * (len(changed) > 1)}\n")


def _wait_for_change(root: Path, outputs: Collection[Path], before: Stamps) -> list[str]:
    """Returns once the tree differs and has come to rest, since an editor may save in several steps."""
    previous = before
    while True:
        time.sleep(POLL_SECONDS)
        began = time.monotonic()
        now = _stamps(root, outputs)
        if now != before and now == previous:
            return sorted(name for name in now.keys() | before.keys() if now.get(name) != before.get(name))
        previous = now
        time.sleep(4 * (time.monotonic() - began))  # A large tree is looked at less often.


def _stamps(root: Path, outputs: Collection[Path]) -> Stamps:
    """Of the files that an audit copies, but for hidden files, an editor's litter and our own reports."""
    stamps = {}
    with contextlib.suppress(InputError, OSError):
        for name in Tree(root, sandbox=True).entries:
            path = root / name
            if "/." not in f"/{name}" and not name.endswith(_LITTER) and path not in outputs and path.is_file():
                with contextlib.suppress(OSError):
                    status = path.stat()
                    stamps[name] = status.st_mtime_ns, status.st_size
    return stamps
