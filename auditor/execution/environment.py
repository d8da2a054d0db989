"""Telling a broken environment, which is nobody's failure, from a broken suite."""

from __future__ import annotations

import codecs
import posixpath
import re
import sys

from auditor.core import CannotAudit, InputError
from auditor.execution.launcher import cannot_start
from auditor.execution.run import Run
from auditor.project import SETTINGS_FILES, Project
from auditor.worker.protocol.events import Collected, Collecting, Fault, NoPytest, Uncollectable, Versions

_USAGE_ERROR = 4
_INTERNAL_ERROR = 3
_PLUGIN_OF_OPTION = {
    "--cov": "pytest-cov",
    "--no-cov": "pytest-cov",
    "-n": "pytest-xdist",
    "--numprocesses": "pytest-xdist",
    "--dist": "pytest-xdist",
    "--timeout": "pytest-timeout",
    "--randomly": "pytest-randomly",
    "--random-order": "pytest-random-order",
    "--asyncio": "pytest-asyncio",
    "--benchmark": "pytest-benchmark",
    "--hypothesis": "hypothesis",
    "--html": "pytest-html",
    "--reruns": "pytest-rerunfailures",
}
_NOISE = ("ERROR: usage:", "  rootdir:", "  inifile:")
_MISSING_PLUGIN = re.compile(r"Missing required plugins: (.+)|Error importing plugin \"(.+?)\"")


def check_environment(project: Project, run: Run) -> None:
    """Raises where this run of the unchanged code says more about the machine or the call than about the tests."""
    if event := run.first(NoPytest):
        raise CannotAudit(
            f"{project.python} ({project.python_reason}) has no pytest 7, 8 or 9: {event.message}.",
            _install(project, "pytest"),
        )
    if not run.first(Versions):
        raise cannot_start(project, run.output or "It ended without a word.")
    if fault := run.first(Fault):
        raise CannotAudit(f"audit's worker failed.\n{fault.message}", "This is a bug in audit; please report it.")
    for file in run.all(Uncollectable):
        if name := missing_dependency(project, file.missing_module):
            raise lacks_package(project, name, file.file or file.id)
    if not run.first(Collected) and not run.first(Uncollectable) and run.exit_code is not None:
        _explain_refusal(project, run)


def missing_dependency(project: Project, module: str | None) -> str | None:
    """The package behind a failed import, unless the import is of the project's own code."""
    top = (module or "").partition(".")[0]
    own = {part.removesuffix(".py") for path in project.files for part in path.split("/")}
    is_mistyped_standard_module = top in sys.stdlib_module_names and top != module
    return top if top and top not in own and not is_mistyped_standard_module else None


def lacks_package(project: Project, name: str, user: str) -> CannotAudit:
    notices = project.notices if project.surroundings.left_out else ()
    return CannotAudit(
        f"{user or 'The project'} imports {name}, which is not installed in {project.python}.",
        " ".join([_install(project, f"the package that provides {name}"), *notices]),
    )


def _explain_refusal(project: Project, run: Run) -> None:
    said = "\n".join(line for line in run.output.strip().splitlines()[-12:] if not line.startswith(_NOISE))
    if not run.first(Collecting) and (file := _marked_settings(project, run.output)):
        raise InputError(
            f"{file} begins with a byte order mark (BOM), which pytest cannot read.", "Save it as UTF-8 without a BOM."
        )
    if project.manage and "Missing required plugins: pytest-django" in run.output:
        raise CannotAudit(
            f"These are Django tests, as {project.manage.path} runs them. audit runs them with pytest-django, "
            f"which {project.python} does not load.",
            f"Install it beside Django: {project.python} -m pip install pytest-django. No settings are needed.",
        )
    if match := _MISSING_PLUGIN.search(run.output):
        name = match[1] or match[2]
        raise CannotAudit(f"The project's pytest settings need the plugin {name}.", _install(project, name))
    if match := re.search(r"unrecognized arguments: (.+)", run.output):
        options = match[1].split()
        if plugins := sorted({name for flag, name in _PLUGIN_OF_OPTION.items() for o in options if o.startswith(flag)}):
            names = " and ".join(plugins)
            raise CannotAudit(f"pytest does not know {match[1]}: {names} is missing.", _install(project, names))
        if not set(options) & set(project.pytest_args):
            cause = f"pytest does not know {match[1]}, from the project's settings; a plugin may be missing."
            raise CannotAudit(cause, _install(project, "the project's pytest plugins"))
    if run.exit_code == _USAGE_ERROR:
        raise InputError(f"pytest refused to start:\n{said}", "Mend the project's pytest settings or the arguments.")
    if run.exit_code == _INTERNAL_ERROR and not run.first(Collecting):
        raise CannotAudit(f"pytest failed before it collected any test:\n{said}", "Make `python -m pytest` work first.")


def _marked_settings(project: Project, output: str) -> str | None:
    """The file whose BOM pytest has tripped over. It takes none in TOML, and one in INI only with a new iniconfig."""
    for file in (*project.files, *project.surroundings.files):
        if (name := posixpath.basename(file)) in SETTINGS_FILES:
            data = project.read(file)
            complaint = "(at line 1, column 1)" if name.endswith(".toml") else f"{name}:1: "
            if data.startswith(codecs.BOM_UTF8) and complaint in output:
                return file
            if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and "UnicodeDecodeError" in output:
                return file
    return None


def _install(project: Project, what: str) -> str:
    return (
        f"Install {what} for that interpreter ({project.python} -m pip install ...), or choose another with --python."
    )
