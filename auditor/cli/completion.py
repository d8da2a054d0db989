"""`audit completion`, and the answers that its scripts ask for. Click supplies both for each shell."""

from __future__ import annotations

import copy
import os
import sys
from collections.abc import Callable, Iterable

import click
from click.shell_completion import CompletionItem, shell_complete

from auditor.cli.commands import COMMANDS, COMPLETION_VARIABLE
from auditor.cli.dispatch import load_command
from auditor.core import AuditError
from auditor.reporting import RENDERERS

SHELLS = ("bash", "zsh", "fish")

_SUFFIXES = {"markdown": "md", "junit": "xml", "stryker": "stryker.json", "gradescope": "gradescope.json"}
_PATH_WORDS = ("PATH", "FILE", "DIR", "EXE", ".json")


@click.command()
@click.argument("shell", type=click.Choice(SHELLS))
def completion(shell: str) -> int:
    """Print the script that completes audit's commands and options in a shell.

    \b
    bash, in ~/.bashrc:  eval "$(audit completion bash)"
    zsh, in ~/.zshrc:    eval "$(audit completion zsh)"
    fish, once:          audit completion fish > ~/.config/fish/completions/audit.fish
    """
    return answer(f"{shell}_source")


def answer(instruction: str) -> int:
    if instruction.endswith("_complete") and not {"COMP_WORDS", "COMP_CWORD"} <= os.environ.keys():
        print(f"Error: {COMPLETION_VARIABLE} is for the scripts of `audit completion`. Unset it.", file=sys.stderr)
        return 2
    return shell_complete(_Audit("audit"), {}, "audit", COMPLETION_VARIABLE, instruction)


class _Audit(click.Group):
    """The command line as click would model it, with each command loaded only when it has been typed."""

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        words = {name: summary for name, (_, summary) in COMMANDS.items()}
        if incomplete.startswith("-"):
            words = {"--help": "Show the help.", "--version": "Show the version."}
        return [CompletionItem(word, help=help) for word, help in words.items() if word.startswith(incomplete)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _with_suggestions(copy.deepcopy(load_command(cmd_name))) if cmd_name in COMMANDS else None


class _Suggesting(click.types.StringParamType):
    def __init__(self, words: Callable[[], Iterable[str]], takes_paths: bool) -> None:
        self._words, self._takes_paths = words, takes_paths

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        words = [CompletionItem(word) for word in self._words() if word.startswith(incomplete)]
        return words or [CompletionItem(incomplete, type="file")] * self._takes_paths


def _with_suggestions(command: click.Command) -> click.Command:
    for subcommand in command.commands.values() if isinstance(command, click.Group) else ():
        _with_suggestions(subcommand)
    for param in command.params:
        # A callback may look at the disk or raise, and a half-typed line is no error.
        param.callback = None
        words = _WORDS.get(param.name or "")
        label = param.metavar or (param.name or "").upper()
        takes_paths = label == "P" or any(word in label for word in _PATH_WORDS) or words is _tasks
        if (words or takes_paths) and not isinstance(param.type, click.Choice) and not getattr(param, "is_flag", False):
            param.type = _Suggesting(words or list, takes_paths)
    return command


def _reports() -> list[str]:
    return [f"{kind}:-" if kind == "github" else f"{kind}:audit.{_SUFFIXES.get(kind, kind)}" for kind in RENDERERS]


def _tasks() -> Iterable[str]:
    from auditor.classroom import shipped_folders

    return shipped_folders()


def _mutant_ids() -> list[str]:
    from auditor.core import UNDETECTED
    from auditor.results import load_last_result

    try:
        return [
            mutant.id for mutant in load_last_result().mutants if mutant.status in UNDETECTED and mutant.id.isalnum()
        ]
    except AuditError:
        return []


# By the name of a parameter.
_WORDS: dict[str, Callable[[], Iterable[str]]] = {
    "reports": _reports,
    "catalogs": lambda: ["default", "mutmut"],
    "mutant_id": _mutant_ids,
    "task": _tasks,
    "name": _tasks,
    "names": _tasks,
}
