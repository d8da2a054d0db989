"""The table of commands, and the help that it gives without importing any of them."""

# name -> (module, one-line help). The module holds a click command of that name, which may return an exit code.
COMMANDS = {
    "mutate": ("auditor.cli.mutate", "Plant bugs in a project, and score whether its tests notice."),
    "check": ("auditor.cli.check", "Check whether a green test suite proves anything, without planting bugs."),
    "grade": ("auditor.cli.grade", "Grade a submission against a task's rubric."),
    "batch": ("auditor.cli.batch", "Grade a whole class or hiring round in one command."),
    "task": ("auditor.cli.task", "List, hand out, make and verify task packets."),
    "show": ("auditor.cli.show", "Show one mutant of the last audit in full."),
    "report": ("auditor.cli.report", "Render a stored result again, merge shards, or compare two results."),
    "catalog": ("auditor.cli.catalog", "List the kinds of bug that are planted, or explain one."),
    "doctor": ("auditor.cli.doctor", "Say what this machine can do, and why."),
    "completion": ("auditor.cli.completion", "Print the script that completes commands in bash, zsh or fish."),
}

COMPLETION_VARIABLE = "_AUDIT_COMPLETE"  # set by the completion scripts when they ask for words

_OVERVIEW = """\
Usage: audit COMMAND [ARGS]...

  Audit the quality of a Python project's tests. Start with: audit mutate .

Commands:
{commands}

Options:
  --version   Show the version.
  -h, --help  Show this help; after a command, show that command's.

Exit codes:
  0 nothing fell short    1 the work fell short    2 wrong call or input
  3 could not audit       130 interrupted
"""


def overview() -> str:
    return _OVERVIEW.format(commands="\n".join(f"  {name:<10}  {summary}" for name, (_, summary) in COMMANDS.items()))
