"""`audit report`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click
from msgspec.structs import replace

from auditor.cli.delivery import deliver
from auditor.cli.reports import Report, report_option
from auditor.core import InputError
from auditor.results import Result, compare, load_result, merge, with_verdict


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="RESULT.json...")
@click.option(
    "--baseline",
    "baselines",
    multiple=True,
    metavar="OLD.json",
    help="Show what changed since this result. Repeatable, for its shards.",
)
@click.option(
    "--fail-on-new", is_flag=True, help="Exit with 1 for survivors that the baseline lacks, not for the score."
)
@click.option("--fail-under", type=float, metavar="PCT", help="Exit with 1 if the score is lower, or there is none.")
@report_option
def report(
    files: Sequence[str],
    baselines: Sequence[str],
    fail_on_new: bool,
    fail_under: float | None,
    reports: Sequence[Report],
) -> int:
    """Render a stored result again, or merge the shards of an audit into one. No test runs.

    The exit code is that of the audit.
    """
    if fail_on_new and not baselines:
        raise click.UsageError("--fail-on-new needs --baseline.")
    if fail_under is not None and not 0 <= fail_under <= 100:
        raise click.UsageError("--fail-under takes a percentage from 0 to 100.")
    result = _load(files)
    if not result.holds_audit:
        return deliver(result, reports)
    was_gated = bool(baselines and result.comparison and result.comparison.fail_on_new)
    if baselines:
        baseline = _load(baselines)
        _check_comparable(result, baseline, baselines[0])
        result = replace(result, comparison=compare(result, baseline, fail_on_new=fail_on_new))
    if fail_on_new or fail_under is not None:
        if result.grade:
            raise InputError("The rubric alone decides a grade.", "Leave out --fail-on-new and --fail-under.")
        result = with_verdict(replace(result, setup=replace(result.setup, fail_under=fail_under)))
    elif was_gated:
        result = with_verdict(result)
    return deliver(result, reports)


def _load(files: Sequence[str]) -> Result:
    return merge([(file, load_result(Path(file))) for file in files])


def _check_comparable(result: Result, baseline: Result, name: str) -> None:
    if not baseline.holds_audit:
        raise InputError(f"The baseline {name} holds no audit.", "Give the result of an audit that finished.")
    if _subject(baseline) != _subject(result):
        raise InputError(
            f"The baseline {name} comes from `{_subject(baseline)}`, and the result from `{_subject(result)}`.",
            "Compare two results of the same command and task.",
        )


def _subject(result: Result) -> str:
    return f"audit {result.command}" + (f" --task {result.grade.task}" if result.grade else "")
