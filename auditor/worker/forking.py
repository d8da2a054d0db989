"""Forking a run, and making sure that nothing it started outlives it."""

from __future__ import annotations

import atexit
import contextlib
import functools
import gc
import os
import random
import select
import signal
import socket
import stat
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, NoReturn

from .protocol import Channel, Job, Setup

_PR_SET_CHILD_SUBREAPER = 36
_exit = os._exit


def apply_limits(setup: Setup) -> None:
    if sys.platform == "win32":
        return
    import resource

    # RLIMIT_DATA, since RLIMIT_AS also counts the address space that threads reserve and never use.
    wanted = {
        resource.RLIMIT_DATA: setup["memory_limit"],
        resource.RLIMIT_FSIZE: setup["file_size_limit"],
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in wanted.items():
        with contextlib.suppress(ValueError, OSError):  # A lower limit is in force already.
            resource.setrlimit(kind, (limit, limit))


def serve(fd: int, prepare: Callable[[Job], dict[str, Any] | None]) -> tuple[Job, int | None]:
    """Fork for each job that arrives. Returns only in a fork, with its job and the socket on which it is to serve.

    `prepare` runs before the fork; what it returns is sent as a refusal, and there is no fork.
    """
    channel = Channel(socket.socket(fileno=fd))
    parked: set[int] = set()
    _adopt_orphans()
    gc.freeze()  # Keeps the collector in a fork from touching, and so copying, every page.
    random_state = random.getstate()
    with contextlib.suppress(EOFError, ConnectionError):
        channel.send({"ready": True})
        while True:
            job: Job = channel.receive()
            if "stop" in job:  # Its arrival has ended the run that it was meant for.
                continue
            if refusal := prepare(job):
                channel.send(refusal)
                continue
            passed = channel.passed_fds.pop() if channel.passed_fds else None
            pid = os.fork()
            if pid == 0:
                os.setsid()
                channel.connection.close()
                random.setstate(random_state)  # A fork reseeds it, undoing a seed set at import.
                if passed is not None:
                    os.set_inheritable(passed, False)
                return job, passed
            if passed is not None:
                os.close(passed)
                parked.add(pid)
                channel.send({"pid": pid})
                continue
            try:
                channel.send({"pid": pid})
                _wait(pid, fd)
                _give_notice(pid)
            finally:
                code = _end(pid, parked)
            channel.send({"exit": code})
    _end_strays(set())
    os._exit(0)


def outlive(pid: int) -> int:
    """Wait for a child, end whatever it leaves running, and return its exit code."""
    _adopt_orphans()
    _, status = os.waitpid(pid, 0)
    _end_strays(set())
    return os.waitstatus_to_exitcode(status)


def continue_under_guard() -> None:
    """Go on in a child, while this process waits to clear up after it. Closing standard input ends both."""
    if hasattr(os, "fork"):
        _adopt_orphans()
        if pid := os.fork():
            _wait(pid, 0)
            code = _end(pid, set())
            _exit(code if code >= 0 else 128 - code)
        os.setsid()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)


def exit_like_python(code: int) -> NoReturn:
    """Do the parts of the interpreter's shutdown that can hang or fail a run, and skip the slow rest."""
    try:
        threading._shutdown()  # type: ignore[attr-defined]
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        _exit(code)


def files_open_to_read() -> set[tuple[int, int]]:
    """Forks would share the position in each of these files, or the other end of each connection."""
    if sys.platform == "win32":
        return set()
    import fcntl

    found = set()
    for fd in range(256):
        with contextlib.suppress(OSError):
            status = os.fstat(fd)
            if fcntl.fcntl(fd, fcntl.F_GETFL) & os.O_ACCMODE != os.O_WRONLY and not stat.S_ISCHR(status.st_mode):
                found.add((status.st_dev, status.st_ino))
    return found


def before_being_stopped(last_words: Callable[[], object]) -> None:
    if hasattr(signal, "SIGURG"):
        signal.signal(signal.SIGURG, lambda _number, _frame: last_words())


def _give_notice(pid: int) -> None:
    """To a run that is about to be stopped. A process ignores this signal unless it has asked for it."""
    for _ in range(20):
        if (
            pid in _reaped
            or not hasattr(os, "waitid")
            or os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        ):
            return
        os.kill(pid, signal.SIGURG)
        time.sleep(0.005)


def has_children() -> bool:
    if not hasattr(os, "waitid"):
        return False
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def _wait(pid: int, lifeline: int) -> None:
    """Until the child ends, or the controller lets go of the lifeline."""
    try:
        ended = os.pidfd_open(pid)
    except (AttributeError, OSError):
        alive = True
        while alive and not select.select([lifeline], [], [], 0.002)[0]:
            alive = not _has_ended(pid)
    else:
        select.select([ended, lifeline], [], [])
        os.close(ended)


_reaped: dict[int, int] = {}


def _has_ended(pid: int) -> bool:
    found, status = os.waitpid(pid, os.WNOHANG)
    if found:
        _reaped[pid] = status
    return bool(found)


def _end(pid: int, spared: set[int]) -> int:
    """Kill what is left of a run, and return its exit code."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
    if pid not in _reaped:
        os.kill(pid, signal.SIGKILL)  # It may not have made its own group yet.
        _reaped[pid] = os.waitpid(pid, 0)[1]
    _end_strays(spared)
    return os.waitstatus_to_exitcode(_reaped.pop(pid))


def _end_strays(spared: set[int]) -> None:
    """Descendants that left the process group become our children as their parents die."""
    while has_children() and (strays := _children() - spared):
        for stray in strays:
            with contextlib.suppress(ProcessLookupError, ChildProcessError):
                os.kill(stray, signal.SIGKILL)
        for stray in strays:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(stray, 0)


def _children() -> set[int]:
    me = os.getpid()
    with contextlib.suppress(OSError), open(f"/proc/{me}/task/{me}/children", "rb") as listing:
        return set(map(int, listing.read().split()))
    found = set()
    with contextlib.suppress(OSError):
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
            with contextlib.suppress(ChildProcessError):
                os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
                found.add(pid)
    return found


def _adopt_orphans() -> None:
    if prctl := _prctl():
        prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


@functools.cache
def _prctl() -> Callable[..., int] | None:
    if sys.platform != "linux":
        return None
    try:
        import ctypes
    except ImportError:
        return None
    return ctypes.CDLL(None).prctl
