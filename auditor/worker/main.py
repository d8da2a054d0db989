"""The worker's three modes: vet mutants, run pytest once, or fork a run for each request."""

from __future__ import annotations

import atexit
import contextlib
import importlib
import json
import os
import sys
import threading
from typing import Any, NoReturn

from .process import bytecode
from .process.hearing import WORKER
from .protocol.orders import Setup

_USUAL_PROBES = ("trace", "infection", "checks", "repeats", "sabotage", "public_names", "steady_random", "quick_exit")
_exit = os._exit  # Held here because tests patch it.


def main(mode: str, setup_file: str = "", argument: str = "") -> None:
    if mode == "vet":
        from .inject.vetting import vet_all

        sys.stdout.write(json.dumps(vet_all(**json.load(sys.stdin.buffer))))
        return

    setup: Setup = _read(setup_file)
    shared = os.path.join(setup["scratch"], "shared")
    if os.path.isdir(shared):
        bytecode.keep_in(os.path.join(shared, "bytecode"), setup["scratch"])
    from .process import paths, reaping, retrying, warming
    from .protocol import EventLog, events

    log = EventLog(setup["events"])
    _apply_limits(setup)
    if mode == "once":
        reaping.continue_under_guard()
    log.claim()
    if sys.platform == "linux":
        retrying.once_signals_are_handled()
    if os.path.exists(order := os.path.join(os.path.dirname(setup_file), "fence.json")):
        _put_up_fence(order, shared)
    has_head_start = mode == "serve" and "head-start" not in setup["switched_off"]
    try:
        with paths.own_imports(setup), warming.fewer_collections():
            from .driver import head_start, scouting
            from .driver.session import Driver
            from .trace.dependencies import Dependencies

            if has_head_start:
                head_start.take()
    except ImportError as error:
        log.leave(events.NoPytest(str(error)))
    paths.prefer_the_copy(setup)
    if setup["dependencies"]:
        Dependencies(setup, EventLog(setup["dependencies"]))
    if mode == "once":
        sys.exit(Driver(setup, log).run(_read(argument)))
    from .process.server import hide_our_forks

    hide_our_forks()
    os.set_inheritable(int(argument), False)
    driver = Driver(setup, log, int(argument))
    if has_head_start and (scout := scouting.go_ahead(setup)):
        _exit_like_python(driver.serve_once_configured(scout))
    _exit_like_python(driver.run({"park": "start"}))


def load_ahead() -> None:
    """In a host, whose forks each go on to `main` and serve. Nothing here may depend on a project."""
    from .process import warming

    with warming.fewer_collections(), contextlib.suppress(ImportError):  # Each fork meets it again, and says so.
        from .driver import head_start, session

        head_start.take()
        for name in (*_USUAL_PROBES, "diagnosis"):
            importlib.import_module(f"{WORKER}.{session.PROBES[name]}")
        warming.set_aside("coverage")


def _put_up_fence(order: str, shared: str) -> None:
    from .process import fence
    from .trace.children import start_children_with

    if fence.put_up(order)["is_for_children"]:
        start = fence.START_IN_CHILD.format(boot=os.path.join(os.path.dirname(__file__), "boot.py"), order=order)
        start_children_with(
            start, os.path.join(shared, f"fence-{os.path.basename(os.path.dirname(os.path.dirname(order)))}")
        )


def _apply_limits(setup: Setup) -> None:
    try:
        import resource
    except ImportError:  # Windows
        return

    # RLIMIT_DATA, since RLIMIT_AS also counts the address space that threads reserve and never use.
    wanted = {
        resource.RLIMIT_DATA: setup["memory_limit"],
        resource.RLIMIT_FSIZE: setup["file_size_limit"],
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in wanted.items():
        with contextlib.suppress(ValueError, OSError):  # A lower limit is in force already.
            resource.setrlimit(kind, (limit, limit))


def _exit_like_python(code: int) -> NoReturn:
    """Do the parts of the interpreter's shutdown that can hang or fail a run, and skip the slow rest."""
    try:
        threading._shutdown()  # type: ignore[attr-defined]
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        _exit(code)


def _read(path: str) -> Any:
    with open(path, "rb") as stream:
        return json.load(stream)
