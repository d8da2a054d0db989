"""`audit mutate`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, get_args

import click

from auditor.cli.delivery import run_and_deliver
from auditor.cli.project_options import PytestCommand, python_option, sandbox_option, source_option
from auditor.cli.reports import Report, report_option
from auditor.observer import Observer
from auditor.project.model import Engine, Options
from auditor.result import Result


@click.command(cls=PytestCommand)
@click.argument("path")
@source_option
@python_option
@click.option("--jobs", type=int, metavar="N", help="How many mutants to judge at once. Default: one for each core.")
@click.option(
    "--catalog",
    "catalogs",
    multiple=True,
    metavar="NAME",
    help="The bugs to plant: default, mutmut, or a catalogue file of your own. Repeatable.",
)
@click.option(
    "--engine",
    type=click.Choice(get_args(Engine)),
    help="plain starts a fresh pytest for each mutant; fast, the default, gives the same verdicts sooner.",
)
@click.option("--fail-under", type=float, metavar="PCT", help="Exit with 1 if the score is lower, or there is none.")
@click.option("--since", metavar="REF", help="Mutate only the lines changed since this git ref, uncommitted ones too.")
@click.option(
    "--shard", metavar="I/N", help="Judge only the I-th of N parts of the mutants; `audit report` merges them."
)
@sandbox_option
@click.option("--no-cache", is_flag=True, expose_value=False, help="No effect: every verdict is worked out afresh.")
@report_option
def mutate(path: str, reports: Sequence[Report], **options: Any) -> int:
    """Plant bugs in a private copy of the project at PATH, and score whether its tests notice.

    PATH is the folder where you run pytest; its files are never changed. Arguments after -- go to pytest.
    Options override [tool.audit] in pyproject.toml.
    """

    def work(observer: Observer) -> Result:
        from auditor.api import discover_and_audit

        return discover_and_audit(path, Options(**options), observer)

    return run_and_deliver("mutate", work, reports)
