"""`audit check`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from auditor.cli.delivery import run_and_deliver
from auditor.cli.project_options import PytestCommand, allow_write_option, python_option, sandbox_option, source_option
from auditor.cli.reports import Report, report_option
from auditor.core import Observer
from auditor.project import Options, Project
from auditor.results import Result


@click.command(cls=PytestCommand)
@click.argument("path")
@click.option(
    "--claims",
    metavar="FILE",
    help="The author's closing report. Its counts, its claim of a pass and the JUnit XML that it names are checked.",
)
@source_option
@python_option
@click.option("--jobs", type=int, metavar="N", help="How many runs at once. Default: one for each core.")
@allow_write_option
@sandbox_option
@report_option
def check(path: str, claims: str | None, reports: Sequence[Report], **options: Any) -> int:
    """Check whether the green test suite of the project at PATH proves anything, at the cost of a few runs.

    PATH is the folder where you run pytest, a zip or tarball of it, or one file or notebook with code and tests. It is
    never changed. Arguments after -- go to pytest.
    """

    def work(observer: Observer) -> Result:
        from auditor.api import with_project

        def examine(project: Project) -> Result:
            from auditor.pipeline import run_check

            return run_check(project, observer, None if claims is None else _locate(claims, project.root))

        return with_project(path, Options(**options), examine)

    return run_and_deliver("check", work, reports)


def _locate(claims: str, root: Path) -> Path:
    """From the current folder, like any path on a command line; failing that, from PATH."""
    return root / claims if not os.path.lexists(claims) and os.path.lexists(root / claims) else Path(claims)
