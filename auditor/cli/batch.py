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
from auditor.core import CannotAudit, InputError, grouped, one_line, plural

if TYPE_CHECKING:
    from auditor.classroom import Batch

_MOST_LISTED = 10


@click.command()
@click.argument("path", type=Path, metavar="DIR_OR_ZIP")
@click.option(
    "--task",
    metavar="NAME_OR_DIR",
    help="The task's packet; see `audit task list`. Without one, tests are held against their author's own code.",
)
@click.option("--out", required=True, type=Path, metavar="DIR", help="Where grades and reports go.")
@click.option(
    "--roster",
    type=Path,
    metavar="FILE",
    help="A gradebook exported from Canvas, Moodle, Blackboard or Brightspace, to fill in as import.csv.",
)
@click.option("--column", metavar="NAME", help="The roster's assignment. Default: the one named like the task.")
@click.option(
    "--out-of",
    type=click.FloatRange(min=0, max=1e6, min_open=True),
    metavar="POINTS",
    help="The assignment's maximum, where the roster states none.",
)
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
    task: str | None,
    out: Path,
    roster: Path | None,
    column: str | None,
    out_of: float | None,
    anonymous: bool,
    cluster: str | None,
    jobs: int | None,
    timeout: float,
    python: str | None,
    sandbox: bool,
) -> int:
    """Grade every submission in a folder of folders, zips or tarballs, or in a bulk download from Gradescope, Canvas,
    Moodle, Blackboard or Brightspace.

    It writes grades.csv, a cohort page, and the reports of each submission. Run again, it grades only what is new,
    changed or still without a grade. Your own points, verdicts and comments go in overrides.toml in the --out folder.
    The exit code is 0 when every submission got a row.
    """
    from auditor.classroom import Terms, find_packet, run_batch

    if cluster is not None and jobs:
        raise InputError(
            "--jobs has no say on a cluster.", "Each worker grades one submission for each of its threads."
        )
    if math.isnan(timeout):
        raise InputError("--timeout is not a number.", "Give it in seconds.")
    if math.isnan(out_of or 0):
        raise InputError("--out-of is not a number.", "Give it in points.")
    if roster is None and (column is not None or out_of):
        raise InputError("--column and --out-of describe a roster.", "Give the gradebook's export with --roster.")
    terms = Terms(None if task is None else find_packet(task), python, sandbox, timeout)
    out = out.expanduser()
    with progress_display(sys.stderr) as display:
        done = run_batch(
            path.expanduser(),
            out,
            terms,
            jobs=jobs,
            cluster=cluster,
            anonymous=anonymous,
            roster=roster and roster.expanduser(),
            column=column,
            out_of=out_of,
            observer=display,
        )
    summary = "".join(f"{one_line(line)}\n" for line in _summary(done, out, anonymous=anonymous))
    return 0 if emit(sys.stdout, summary) else CannotAudit.exit_code


def _summary(done: Batch, out: Path, *, anonymous: bool) -> list[str]:
    from auditor.classroom import COHORT_PAGE, GRADEBOOK, OVERRIDES

    counts = Counter(row.outcome.verdict for row in done.rows)
    verdicts = f"{counts['pass']:,} passed, {counts['fail']:,} failed, {counts['error']:,} not graded"
    lines = ["", f"{plural(len(done.rows), 'submission')}: {verdicts}."]
    if done.reused:
        lines.append(f"{done.reused:,} had not changed since the last run.")
    if waiting := sum(bool(row.outcome.open_points) for row in done.rows):
        lines.append(
            f"Points that only you can give are open for {waiting:,}. Put them in {out / OVERRIDES}, and run it again."
        )
    ungraded = [f"{row.label}: {row.outcome.main_finding}" for row in done.rows if row.outcome.verdict == "error"]
    lines += _listed("Not graded, which says nothing of the work:", ungraded)
    lines += _listed("Passed over, as no submissions:", done.passed_over)
    lines += _listed("Identical apart from names and comments; no mark is changed:", [*map("; ".join, done.identical)])
    files = {"Grades": out / GRADEBOOK, "Cohort page": out / COHORT_PAGE}
    if imported := done.imported:
        lines += ["", imported.summary]
        for problem, cases in grouped(imported.left_out, lambda case: case.problem).items():
            lines += _listed(f"{problem}:", [": ".join(filter(None, (case.who, case.detail))) for case in cases])
        if anonymous:
            lines += ["", "The files for the gradebook name the students. Keep them from the reviewers."]
            lines += ["Feedback pages have names blanked: before you send them, run it again without --anonymous."]
        files |= {title: out / name for title, name in imported.files.items()}
    return [*lines, "", *(f"{title + ':':<13}{path}" for title, path in files.items())]


def _listed(heading: str, items: list[str]) -> list[str]:
    more = [f"and {len(items) - _MOST_LISTED:,} more"] if len(items) > _MOST_LISTED else []
    return ["", heading, *(f"  {item}" for item in [*items[:_MOST_LISTED], *more])] if items else []
