"""Confining a command.

The keeper forks. The child restricts itself and becomes the command. The parent answers its calls, and ends whatever is
left when the command or the controller ends.
"""

from __future__ import annotations

import _socket
import ctypes
import marshal
import os
import resource
import select
import time

from . import family, listener, namespaces
from .kernel import LANDLOCK_RESTRICT_SELF, PR_SET_NO_NEW_PRIVS, call

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as _signal
    from collections.abc import Callable
    from typing import NoReturn

    from .plan import Plan

    Program = Callable[..., NoReturn]
else:
    import _signal  # `signal` imports enum, which takes longer than all the rest.

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_CENSUS_MILLISECONDS = 20
_CAPABILITY_VERSION_3 = 0x20080522


def start(plan: str, *command: str) -> NoReturn:
    main(marshal.loads(bytes.fromhex(plan)), list(command))


def main(plan: Plan, command: list[str], program: Program | None = None) -> NoReturn:
    """With a `program` that is loaded already, the child calls that with the command's words."""
    own = [fd for fd in (plan["report"], plan["ruleset"]) if fd >= 0]
    try:
        for fd in own:
            os.set_inheritable(fd, False)
        controller = os.pidfd_open(plan["controller"])
        call("prctl", _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        _prepare_both(plan)
        ours, theirs = _socket.socketpair()
        if not (child := os.fork()):
            _become(plan, command, program, theirs)
    except OSError as error:
        os.write(plan["report"], os.fsencode(str(error)))
        os._exit(126)
    theirs.close()
    for fd in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), fd)
    for fd in (*own, *plan["passed"]):
        os.close(fd)  # The other ends must see the command close them.
    _exit_like(_keep(plan, child, controller, listener.accept(ours) if plan["is_supervised"] else None))


def _prepare_both(plan: Plan) -> None:
    """The keeper acts on the command's behalf, so it has the same view and no more privilege."""
    if plan["shadowed"]:
        namespaces.shadow(plan)
    if plan["own_network"]:
        namespaces.enter_own_network()
    if plan["is_strict"]:
        call("capset", (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)())
        _lower(resource.RLIMIT_FSIZE, plan["file_size"])
    _lower(resource.RLIMIT_CORE, 0)


def _become(plan: Plan, command: list[str], program: Program | None, keeper: _socket.socket) -> NoReturn:
    complain = plan["report"]
    try:
        os.setsid()
        os.chdir(plan["cwd"])
        if plan["is_strict"]:
            _lower(resource.RLIMIT_DATA, plan["memory"])
            _lower(resource.RLIMIT_NPROC, 2 * plan["tasks"] + family.tasks_on_the_machine())  # behind the census
        call("prctl", _PR_SET_PDEATHSIG, _signal.SIGKILL, 0, 0, 0)
        call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)  # It also keeps root from regaining capabilities on exec.
        if plan["ruleset"] >= 0:
            call("syscall", LANDLOCK_RESTRICT_SELF, plan["ruleset"], 0)
        if plan["filter"]:
            listener.install(plan["filter"], keeper if plan["is_supervised"] else None)
        if program:
            _close_all_but([0, 1, 2, *plan["passed"]])  # as exec would
            complain = 2
            program(*command)
        for ignored_by_python in (_signal.SIGPIPE, _signal.SIGXFSZ):
            _signal.signal(ignored_by_python, _signal.SIG_DFL)
        (os.execv if "/" in command[0] else os.execvp)(command[0], command)
    except BaseException as error:
        os.write(complain, os.fsencode(f"{command[0]}: {error}"))
    finally:
        os._exit(126)


def _close_all_but(kept: list[int]) -> None:
    first = 0
    for fd in sorted(kept):
        if first < fd:
            os.closerange(first, fd)
        first = fd + 1
    os.closerange(first, max(os.sysconf("SC_OPEN_MAX"), first + 1))


def _lower(kind: int, ceiling: int) -> None:
    soft, hard = (now if 0 <= now < ceiling else ceiling for now in resource.getrlimit(kind))
    resource.setrlimit(kind, (soft, hard))


def _keep(plan: Plan, child: int, controller: int, calls: int | None) -> int:
    """Wait for the command or the controller to end, end the rest, and return the command's exit code."""
    from .supervisor import Supervisor

    supervisor, watch = Supervisor(plan), select.poll()
    for fd in filter(None, (controller, os.pidfd_open(child), calls)):
        watch.register(fd, select.POLLIN)
    code = -int(_signal.SIGKILL)
    census = family.Census(plan["tasks"]) if plan["is_strict"] else None
    over, next_census = False, 0.0
    while True:
        ready = dict(watch.poll(_CENSUS_MILLISECONDS if census else 200))  # It wakes now and then to reap orphans.
        if census and not over and time.monotonic() > next_census:
            next_census = time.monotonic() + _CENSUS_MILLISECONDS / 2000
            if over := census.is_exceeded():
                supervisor.record("Overran", amount=f"{plan['tasks']:,} processes and threads")
        if calls and (state := ready.pop(calls, 0)):
            supervisor.serve(calls) if state & select.POLLIN else watch.unregister(calls)
        over = over or bool(ready)
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == child:
                    code, child = os.waitstatus_to_exitcode(ended[1]), 0
        except ChildProcessError:
            return code
        if over:
            from ..process_tree import end_descendants

            end_descendants(os.getpid())


def _exit_like(code: int) -> NoReturn:
    if code < 0:
        ctypes.CDLL(None).signal(-code, None)  # the default action
        os.kill(os.getpid(), -code)
    os._exit(code if code >= 0 else 128 - code)
