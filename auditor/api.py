"""The audit as a Python call."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable

from auditor.observer import Observer
from auditor.project.discover import discover
from auditor.project.model import Engine, Options
from auditor.result import Result

StrPath = str | os.PathLike[str]


def audit(
    path: StrPath,
    *,
    source: StrPath | Iterable[StrPath] = (),
    python: StrPath | None = None,
    jobs: int | None = None,
    catalogs: StrPath | Iterable[StrPath] = (),
    engine: Engine | None = None,
    fail_under: float | None = None,
    pytest_args: str | Iterable[StrPath] = (),
    sandbox: bool = False,
    since: str | None = None,
    shard: str | None = None,
) -> Result:
    """Plants bugs in a private copy of the project at `path`, and tells which of them its tests notice.

    The arguments are the options of `audit mutate`; one that is left out is taken from `[tool.audit]`.
    Prints nothing and stores nothing. Work that falls short has the verdict "fail"; where there can be no
    verdict, this raises `AuditError`, which holds a `cause` and a `remedy`.
    """
    options = Options(
        source=_strings(source),
        python=None if python is None else os.fspath(python),
        jobs=jobs,
        catalogs=_strings(catalogs),
        engine=engine,
        fail_under=fail_under,
        pytest_args=_strings(shlex.split(pytest_args) if isinstance(pytest_args, str) else pytest_args),
        sandbox=sandbox,
        since=since,
        shard=shard,
    )
    return discover_and_audit(path, options, Observer())


def discover_and_audit(path: StrPath, options: Options, observer: Observer) -> Result:
    project = discover(path, options)
    # Imported late, so that bad input is refused without waiting for it.
    from auditor.pipeline import run_audit

    return run_audit(project, observer)


def _strings(value: StrPath | Iterable[StrPath]) -> tuple[str, ...]:
    return tuple(os.fspath(item) for item in ([value] if isinstance(value, str | os.PathLike) else value))
