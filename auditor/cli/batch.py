"""`audit batch`."""

from __future__ import annotations

import math
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from auditor.cli.displays import progress_display
from auditor.cli.grading_options import grading_python_option, no_sandbox_option
from auditor.cli.streams import emit
from auditor.core import CannotAudit, InputError, one_line, plural

if TYPE_CHECKING:
    from auditor.classroom import Batch

_MOST_LISTED = 10


@click.command()
@click.argument("path", type=Path, metavar="DIR_OR_ZIP")
@click.option("--task", required=True, metavar="NAME_OR_DIR", help="The task's packet; see `audit task list`.")
@click.option("--out", required=True, type=Path, metavar="DIR", help="Where grades and reports go.")
@click.option("--anonymous", is_flag=True, help="Replace names with aliases, for blind review.")
@click.option("--cluster", metavar="ADDRESS", help="Grade on the Dask cluster whose scheduler is there.")
@click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="How many submissions at once. Default: one for each core."
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, max=86400, min_open=True),
    default=1800,
    metavar="SECONDS",
    help="Give up on one submission after this long; it gets no grade. Default: 1800.",
)
@grading_python_option
@no_sandbox_option
def batch(
    path: Path,
    task: str,
    out: Path,
    anonymous: bool,
    cluster: str | None,
    jobs: int | None,
    timeout: float,
    python: str | None,
    sandbox: bool,
) -> int:
    """Grade every submission in a folder of folders, zips or tarballs, or in a bulk download from Gradescope, Canvas
    or Moodle.

    It writes grades.csv, a cohort page, and the reports of each submission. Run again, it grades only what is new,
    changed or still without a grade. The exit code is 0 when every submission got a row.
    """
    from auditor.classroom import Terms, find_packet, run_batch

    if cluster is not None and jobs:
        raise InputError(
            "--jobs has no say on a cluster.", "Each worker grades one submission for each of its threads."
        )
    if math.isnan(timeout):
        raise InputError("--timeout is not a number.", "Give it in seconds.")
    terms = Terms(find_packet(task), python, sandbox, timeout)
    out = out.expanduser()
    with progress_display(sys.stderr) as display:
        done = run_batch(
            path.expanduser(), out, terms, jobs=jobs, cluster=cluster, anonymous=anonymous, observer=display
        )
    return (
        0 if emit(sys.stdout, "".join(f"{one_line(line)}\n" for line in _summary(done, out))) else CannotAudit.exit_code
    )


def _summary(done: Batch, out: Path) -> list[str]:
    from auditor.classroom import COHORT_PAGE, GRADEBOOK

    counts = Counter(row.outcome.verdict for row in done.rows)
    verdicts = f"{counts['pass']:,} passed, {counts['fail']:,} failed, {counts['error']:,} not graded"
    lines = ["", f"{plural(len(done.rows), 'submission')}: {verdicts}."]
    if done.reused:
        lines.append(f"{done.reused:,} had not changed since the last run.")
    ungraded = [f"  {row.label}: {row.outcome.main_finding}" for row in done.rows if row.outcome.verdict == "error"]
    for heading, items in (
        ("Not graded, which says nothing of the work:", ungraded),
        ("Passed over, as no submissions:", [f"  {name}" for name in done.passed_over]),
    ):
        if items:
            more = [f"  and {len(items) - _MOST_LISTED:,} more"] if len(items) > _MOST_LISTED else []
            lines += ["", heading, *items[:_MOST_LISTED], *more]
    return [*lines, "", f"Grades:      {out / GRADEBOOK}", f"Cohort page: {out / COHORT_PAGE}"]
