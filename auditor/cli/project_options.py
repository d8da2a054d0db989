"""The arguments of every command that runs a project's tests."""

from __future__ import annotations

import click


class PytestCommand(click.Command):
    """Takes `pytest_args` from after `--` only, so that a stray word is an error and not a test selection."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        split = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:split])
        ctx.params["pytest_args"] = tuple(args[split + 1 :])
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- PYTEST_ARGS]"]


source_option = click.option(
    "--source",
    multiple=True,
    metavar="P",
    help="A file or folder to audit, relative to PATH. Repeatable. Default: the code outside the tests.",
)
python_option = click.option(
    "--python",
    metavar="EXE",
    help="The interpreter or virtual environment that runs the tests. Default: the project's .venv, or else audit's.",
)
allow_write_option = click.option(
    "--allow-write",
    multiple=True,
    metavar="P",
    help="A file or folder outside the project that the tests, and so the mutants, may change. Repeatable.",
)
sandbox_option = click.option(
    "--sandbox",
    is_flag=True,
    help="Treat the project as a stranger's: run it confined, and disregard its pragmas, [tool.audit] and .venv.",
)
