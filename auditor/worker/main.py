"""The worker's three modes: vet mutants, run pytest once, or fork a run for each request."""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import sys
from typing import Any

from .events import Events
from .protocol import Job, Setup

_USUAL_PROBES = ("checks", "repeats", "sabotage", "public_names", "steady_random", "quick_exit", "diagnosis")


def main(mode: str, setup_file: str = "", argument: str = "") -> None:
    if mode == "vet":
        from .vetting import vet_all

        sys.stdout.write(json.dumps(vet_all(**json.load(sys.stdin.buffer))))
        return

    from . import forking, paths, scouting, warming

    setup: Setup = _read(setup_file)
    events = Events(setup["events"])
    forking.apply_limits(setup)
    if mode == "once":
        forking.continue_under_guard()
        events.claim()
    try:
        with paths.own_imports(setup), warming.fewer_collections():
            from . import head_start
            from .session import Driver

            if mode == "serve":
                head_start.take()
    except ImportError as error:
        events.leave("no-pytest", message=str(error))
    paths.prefer_the_copy(setup)
    driver = Driver(setup, events)
    if mode == "once":
        job: Job = _read(argument)
        sys.exit(driver.run(job))
    driver.channel_fd = int(argument)
    os.set_inheritable(driver.channel_fd, False)
    if scout := scouting.go_ahead(setup):
        forking.exit_like_python(driver.serve_once_configured(scout))
    driver.job = {"park": "start"}
    driver.reach("start")
    forking.exit_like_python(driver.run(driver.job))


def load_ahead() -> None:
    """In a host, whose forks each go on to `main` and serve. Nothing here may depend on a project."""
    from . import warming

    with warming.fewer_collections(), contextlib.suppress(ImportError):  # Each fork meets it again, and says so.
        from . import head_start, session  # noqa: F401

        head_start.take()
        for name in _USUAL_PROBES:
            importlib.import_module(f"{__package__}.probes.{name}")
        warming.set_aside("coverage")


def _read(path: str) -> Any:
    with open(path, "rb") as stream:
        return json.load(stream)
