"""`audit grade`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from auditor.cli.delivery import run_and_deliver
from auditor.cli.garbage import rare_collections
from auditor.cli.grading_options import grading_python_option, no_sandbox_option
from auditor.cli.reports import Report, report_option
from auditor.core import Observer
from auditor.results import Result


@click.command()
@click.argument("path", type=Path)
@click.option("--task", required=True, metavar="NAME_OR_DIR", help="The task's packet; see `audit task list`.")
@click.option(
    "--claims", type=Path, metavar="FILE", help="The candidate's report. Default: the file that the packet names."
)
@click.option(
    "--view",
    type=click.Choice(["staff", "candidate"]),
    default="staff",
    help="candidate gives hints, and keeps hidden checks and reference code out of every report.",
)
@click.option(
    "--artifacts",
    type=Path,
    metavar="DIR",
    help="Write the result, JUnit XML, collection list, import graph and mutant diffs to this folder.",
)
@grading_python_option
@click.option("--jobs", type=int, metavar="N", help="How many runs at once. Default: one for each core.")
@no_sandbox_option
@report_option
def grade(
    path: Path,
    task: str,
    claims: Path | None,
    view: str,
    artifacts: Path | None,
    python: str | None,
    jobs: int | None,
    sandbox: bool,
    reports: Sequence[Report],
) -> int:
    """Grade the submission at PATH, a folder, an archive, a .py file or a notebook, against a task's rubric.

    Its code runs confined, in private copies; its files are never changed. Exit code 3 means that it could not be
    graded, and says nothing of the work.
    """

    def work(observer: Observer) -> Result:
        from auditor.classroom import (
            candidate_view,
            find_packet,
            grade_submission,
            make_folder,
            prepare,
            write_artifacts,
        )

        prepared = prepare(find_packet(task), python=python, sandbox=sandbox)
        if artifacts:
            make_folder(artifacts, submission=path)
        result = grade_submission(prepared, path.expanduser(), claims=claims, jobs=jobs, observer=observer)
        if view == "candidate":
            result = candidate_view(result)
        if artifacts:
            write_artifacts(result, artifacts)
        return result

    with rare_collections():
        return run_and_deliver("grade", work, reports)
