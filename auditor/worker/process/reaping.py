"""Waiting for a run, and making sure that nothing it started outlives it."""

from __future__ import annotations

import contextlib
import functools
import os
import signal
import sys
from collections.abc import Callable
from select import select

_PR_SET_CHILD_SUBREAPER = 36


def continue_under_guard() -> None:
    """Go on in a child, while this process waits to clear up after it. Closing standard input ends both."""
    if hasattr(os, "fork"):
        adopt_orphans()
        if pid := os.fork():
            code = see_out(pid, 0, set())
            os._exit(code if code >= 0 else 128 - code)
        os.setsid()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)


def see_out(pid: int, lifeline: int | None, spared: set[int]) -> int:
    """Waits until the child ends or the lifeline stirs, kills what is left of its run, and returns its exit code."""
    status = _wait(pid, lifeline)
    if lifeline is not None:  # Only such a child leads a group.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
    if status is None:
        os.kill(pid, signal.SIGKILL)  # It may not have made its own group yet.
        status = os.waitpid(pid, 0)[1]
    end_strays(spared)
    return os.waitstatus_to_exitcode(status)


def has_children() -> bool:
    if not hasattr(os, "waitid"):
        return False
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def end_strays(spared: set[int]) -> None:
    """Descendants that left the process group become our children as their parents die."""
    while has_children() and (strays := _children() - spared):
        for stray in strays:
            with contextlib.suppress(ProcessLookupError, ChildProcessError):
                os.kill(stray, signal.SIGKILL)
        for stray in strays:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(stray, 0)


def adopt_orphans() -> None:
    if prctl := find_prctl():
        prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


@functools.cache
def find_prctl() -> Callable[..., int] | None:
    if sys.platform != "linux":
        return None
    try:
        import ctypes
    except ImportError:
        return None
    return ctypes.CDLL(None).prctl


def _wait(pid: int, lifeline: int | None) -> int | None:
    """The child's status, where waiting has reaped it."""
    if lifeline is None:
        return os.waitpid(pid, 0)[1]
    try:
        ended = os.pidfd_open(pid)
    except (AttributeError, OSError):
        while not select([lifeline], [], [], 0.002)[0]:
            found, status = os.waitpid(pid, os.WNOHANG)
            if found:
                return status
    else:
        select([ended, lifeline], [], [])
        os.close(ended)
    return None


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
