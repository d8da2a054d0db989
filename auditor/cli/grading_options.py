"""The options of every command that grades."""

from __future__ import annotations

import click

grading_python_option = click.option(
    "--python", metavar="EXE", help="The interpreter or virtual environment that runs the code. Default: audit's."
)
no_sandbox_option = click.option(
    "--no-sandbox",
    "sandbox",
    is_flag=True,
    flag_value=False,
    default=True,
    help="Run unconfined: only for code that you trust, or inside a throwaway virtual machine.",
)
