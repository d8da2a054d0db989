"""`audit show`."""

from __future__ import annotations

import shlex
import sys
from pathlib import Path

import click

from auditor.cli.displays import progress_display
from auditor.cli.later_search import is_worth_a_search, search_now
from auditor.cli.streams import emit
from auditor.core import CannotAudit, InputError, Mutant, one_line
from auditor.reporting import Screen, render_mutant, render_summary
from auditor.results import Result, load_last_result, load_result, remember

MAX_CANDIDATES = 5


@click.command()
@click.argument("mutant_id", required=False)
@click.option("--all", "everything", is_flag=True, help="Show the whole audit instead, with no list cut short.")
@click.option("--result", "file", metavar="FILE", help="Read this JSON report instead of the last audit.")
def show(mutant_id: str | None, everything: bool, file: str | None) -> int:
    """Show one mutant of the last audit in full. The start of its id is enough.

    For a survivor of the last `audit mutate`, this also searches for an input that exposes it, and writes the test.
    """
    if bool(mutant_id) == everything:
        raise click.UsageError("Give either a mutant's id or --all.")
    result = load_result(Path(file)) if file else load_last_result()
    screen = Screen.of(sys.stdout)
    if mutant_id:
        mutant = _find(result, mutant_id)
        if is_worth_a_search(result, mutant):
            _search(result, mutant)
            if not file:
                remember(result)
        text = render_mutant(result, mutant, screen)
    else:
        command = f"audit show --result {shlex.quote(file)}" if file else "audit show"
        text = render_summary(result, screen, complete=True, show=command)
    return 0 if emit(sys.stdout, text) else CannotAudit.exit_code


def _search(result: Result, mutant: Mutant) -> None:
    with progress_display(sys.stderr) as display:
        notices = search_now(result, mutant, display)
    for notice in notices:
        emit(sys.stderr, one_line(notice) + "\n")


def _find(result: Result, given: str) -> Mutant:
    prefix = given.lower()
    matches = [mutant for mutant in result.mutants if mutant.id.startswith(prefix)]
    matches = [mutant for mutant in matches if mutant.id == prefix] or matches
    if not matches:
        raise InputError(
            f"The audit of {result.setup.root or 'this project'} has no mutant {given}.",
            "Only the last audit is kept. `audit show --all` lists the ids of its undetected mutants.",
        )
    if len(matches) > 1:
        ids = ", ".join(mutant.id for mutant in matches[:MAX_CANDIDATES]) + ", ..." * (len(matches) > MAX_CANDIDATES)
        raise InputError(f"{len(matches):,} ids start with {given}: {ids}", "Give more of the id.")
    return matches[0]
