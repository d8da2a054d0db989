"""Runs one command, and turns whatever ends it into an exit code."""

from __future__ import annotations

import importlib
import sys

import click

from auditor.cli.commands import COMMANDS
from auditor.cli.failures import print_error
from auditor.cli.streams import silence
from auditor.core import InputError, as_audit_error, signals_interrupt


def dispatch(name: str, args: list[str]) -> int:
    try:
        with signals_interrupt():
            return _invoke(name, args)
    except BrokenPipeError:
        silence(sys.stdout)
        return 0
    except Exception as unexpected:
        error = as_audit_error(unexpected)
        print_error(error)
        return error.exit_code


def _invoke(name: str, args: list[str]) -> int:
    command = load_command(name)
    try:
        with command.make_context(f"audit {name}", args) as context:
            return int(command.invoke(context) or 0)
    except click.exceptions.Exit as finished:
        return finished.exit_code
    except click.ClickException as error:
        raise InputError(error.format_message(), f"See `audit {name} --help`.") from None


def load_command(name: str) -> click.Command:
    if name not in COMMANDS:
        import difflib

        nearest = difflib.get_close_matches(name, COMMANDS, n=1)
        guess = f"Did you mean `audit {nearest[0]}`? " if nearest else ""
        raise InputError(
            f"There is no command `{name}`.",
            f"{guess}The commands are: {', '.join(COMMANDS)}. To audit a project: audit mutate PATH",
        )
    command: click.Command = getattr(importlib.import_module(COMMANDS[name][0]), name)
    command.context_settings["help_option_names"] = ["-h", "--help"]
    return command
