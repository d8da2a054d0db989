"""Failures that lie with the grading interpreter. They mean "could not grade", never "fail"."""

from __future__ import annotations

import re
from collections.abc import Iterable

from auditor.classroom.packets.model import Packet
from auditor.classroom.packets.rubric import JOB_DONE
from auditor.core import CannotAudit
from auditor.execution import Baseline, Case, lacks_package, loss_of_coverage, missing_dependency
from auditor.project import Project
from auditor.results import Result

_PLUGIN_OF_FIXTURE = {
    **dict.fromkeys(("mocker", "class_mocker", "module_mocker", "session_mocker"), "pytest-mock"),
    "benchmark": "pytest-benchmark",
    "freezer": "pytest-freezer",
    "time_machine": "time-machine",
    "fs": "pyfakefs",
    "faker": "Faker",
    "snapshot": "syrupy",
    "subtests": "pytest-subtests",
    "script_runner": "pytest-console-scripts",
    "data_regression": "pytest-regressions",
}
# No package has a longer one, and a solution could smuggle the hidden checks out in it.
_LONGEST_NAME = 40
_MISSING_FIXTURE = re.compile(r"fixture '(\w+)' not found")
_SKIPPED_IMPORT = re.compile(r"could not import '([\w.]+)'")
_MISSING_MODULE = re.compile(r"No module named '([\w.]+)'")
_NEWER_NAMES = (
    *("itertools.batched", "math.sumprod", "math.fma", "copy.replace", "warnings.deprecated", "random.binomialvariate"),
    *("typing.override", "typing.TypeIs", "typing.ReadOnly", "typing.TypeAliasType", "uuid.uuid7"),
)
_MISSING_NAME = re.compile(r"cannot import name '(\w+)' from '(\w+)'|module '(\w+)' has no attribute '(\w+)'")
_NEWER_SYNTAX = re.compile(rb"^[ \t]*(?:type \w+ *[=\[]|(?:async def|def|class) \w+\[|except [\w.]+, )", re.MULTILINE)


def require_packages(project: Project, packet: Packet | None, failed: Iterable[Case], user: str | None = None) -> None:
    for case in failed:
        who = user or case.id
        quoted = _MISSING_MODULE.search(case.message) if user else None
        _require_module(project, packet, case.missing_module or (quoted[1] if quoted else None), who)
        _require_newer_names(project, case.message, who)
        fixture = _MISSING_FIXTURE.search(case.message)
        plugin = _PLUGIN_OF_FIXTURE.get(fixture[1]) if fixture else None
        if "async def functions are not natively supported" in case.message:
            plugin = "pytest-asyncio"
        if plugin:
            raise CannotAudit(
                f"{who} needs the pytest plugin {plugin}, which is not installed in {project.python}.",
                f"Install {plugin} for that interpreter, or choose another with --python.",
            )


def require_for_suite(project: Project, packet: Packet | None, baseline: Baseline) -> None:
    require_packages(project, packet, (case for case in baseline.cases if case.outcome == "failed"))
    for event in baseline.uncollectable:
        _require_newer_names(project, event.message, event.file or event.id)
        if event.file and event.message.startswith("SyntaxError"):
            require_syntax(project, event.file, event.message)


def require_for_skipped(project: Project, packet: Packet | None, baseline: Baseline) -> None:
    """For a failing grade: tests that stepped aside for want of a package might have changed it."""
    skipped = [(case.id, case.message) for case in baseline.cases if case.outcome == "skipped"]
    for user, message in skipped + [(event.id, event.message) for event in baseline.skipped_files]:
        if match := _SKIPPED_IMPORT.search(message):
            _require_module(project, packet, match[1], user)


def require_coverage(packet: Packet, result: Result, baseline: Baseline) -> None:
    """Lines that we failed to measure must cost nothing."""
    resting = {JOB_DONE, *(row.id for row in packet.rubric if row.measure.endswith("-coverage"))}
    rows = result.grade.rows if result.grade else ()
    if any(row.is_failed and row.id in resting for row in rows) and (loss := loss_of_coverage(baseline)):
        raise CannotAudit(f"The grade depends on coverage. {loss}", "Remove that cause, or set the points yourself.")


def require_syntax(project: Project, path: str, complaint: str) -> None:
    """Raises where a file that the interpreter refuses is written for a newer Python."""
    import libcst

    text = project.read(path)
    if _NEWER_SYNTAX.search(text) or "f-string" in complaint:
        try:
            libcst.parse_module(text)
        except (libcst.ParserSyntaxError, SyntaxError, ValueError, RecursionError):
            return
        raise _too_old(project, f"{path} uses syntax")


def _require_module(project: Project, packet: Packet | None, module: str | None, user: str) -> None:
    own = packet.packages if packet else ()
    if (name := missing_dependency(project, module)) and name not in own and len(name) <= _LONGEST_NAME:
        raise lacks_package(project, name, user)


def _require_newer_names(project: Project, message: str, user: str) -> None:
    if match := _MISSING_NAME.search(message):
        name = f"{match[2]}.{match[1]}" if match[1] else f"{match[3]}.{match[4]}"
        if name in _NEWER_NAMES:
            raise _too_old(project, f"{user} uses {name}, which is")


def _too_old(project: Project, what: str) -> CannotAudit:
    return CannotAudit(f"{what} newer than {project.python}.", "Choose a newer Python with --python.")
