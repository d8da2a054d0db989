"""Finding and ending the processes below one of ours.

The keeper loads this file too, so on Linux it uses the standard library only.
"""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable

_HALT_PATIENCE = 1.0  # seconds; a process that is blocked in the kernel does not stop on request
_CHILD_LISTS = "/proc/thread-self/children"  # an option of the kernel


def descendants(pid: int) -> list[int]:
    """The processes below `pid`, parents first. Orphans count only where `pid` adopts them, as a Linux subreaper."""
    children_of = _child_finder()
    found, seen = [pid], {pid}
    for parent in found:
        fresh = [child for child in children_of(parent) if child not in seen]
        seen.update(fresh)
        found += fresh
    return found[1:]


def end_tree(pid: int) -> None:
    """Kill a process and all below it. The caller must not have reaped it, or the number may be another's by now."""
    if pid <= 1 or pid == os.getpid():
        raise ValueError(f"{pid} is not a process that we started")
    if sys.platform == "win32":
        for member in (pid, *descendants(pid)):
            with contextlib.suppress(OSError):
                os.kill(member, signal.SIGTERM)  # There it cannot be caught.
    else:
        try:
            if _send(pid, signal.SIGSTOP):
                _await_halt([pid])
            end_descendants(pid)
        finally:
            _send(pid, signal.SIGKILL)


def end_descendants(pid: int) -> None:
    """Kill all below a process that does not fork meanwhile. Not on Windows."""
    stopped: dict[int, None] = {}
    parents = [pid]
    try:
        # Stopped processes cannot fork, so the tree is whole once a search finds nothing new.
        while fresh := _stop_new_children(parents, stopped):
            parents += _await_halt(fresh)
    finally:
        # Children first: stopped processes wake up when their group loses its last link to the session.
        for member in reversed(stopped):
            _send(member, signal.SIGKILL)


def _stop_new_children(parents: list[int], stopped: dict[int, None]) -> list[int]:
    """Each is stopped the moment it is seen, or a process that keeps forking and exiting would stay ahead."""
    children_of = _child_finder()
    queue = list(parents)
    for parent in queue:
        for child in children_of(parent):
            if child not in stopped:
                stopped[child] = None
                _send(child, signal.SIGSTOP)
                queue.append(child)
    return queue[len(parents) :]


def _await_halt(pids: list[int]) -> list[int]:
    """A fork that is under way shows up only once its parent has halted. Returns those that are still alive."""
    if sys.platform != "linux":
        return pids
    deadline = time.monotonic() + _HALT_PATIENCE
    alive = []
    for pid in pids:
        while b"R" in (states := set(map(_state, _threads(pid)))) and time.monotonic() < deadline:
            time.sleep(0.0002)
        if states - {b"Z"}:
            alive.append(pid)
    return alive


def _state(thread: str) -> bytes:
    """Z for a thread that has ended, T for one that is halted, and R for one that may still fork."""
    state = (_status(thread) or [b"Z"])[0]
    if state in b"ZX":
        return b"Z"
    # The parent of a stopped vfork child sleeps in the kernel for good, with its fork already visible.
    in_vfork = state == b"D" and any(word in _read(f"{thread}/wchan") for word in (b"vfork", b"clone"))
    return b"T" if in_vfork or state in b"Tt" else b"R"


def _send(pid: int, number: int) -> bool:
    """To the whole group where `pid` leads one: that is atomic, and reaches orphans that nobody adopted."""
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if os.getpgid(pid) == pid != os.getpgrp():
                os.killpg(pid, number)
    try:
        os.kill(pid, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def _child_finder() -> Callable[[int], Iterable[int]]:
    if os.path.exists(_CHILD_LISTS):
        return _children_newest_first
    children: defaultdict[int, list[int]] = defaultdict(list)
    for child, parent in _parents_from_proc() if sys.platform == "linux" else _parents_from_listing():
        children[parent].append(child)
    return lambda pid: reversed(children[pid])


def _children_newest_first(pid: int) -> Iterable[int]:
    for thread in _threads(pid):
        yield from map(int, reversed(_read(f"{thread}/children").split()))


def _parents_from_proc() -> list[tuple[int, int]]:
    pids = filter(str.isdigit, os.listdir("/proc"))
    return [(int(pid), int(fields[1])) for pid in pids if (fields := _status(f"/proc/{pid}"))]


def _parents_from_listing() -> list[tuple[int, int]]:
    import psutil

    known = {process.pid: process.info for process in psutil.process_iter(["ppid", "create_time"], ad_value=0)}
    # On Windows an orphan keeps its parent's number, which may have passed to a younger process.
    return [
        (pid, info["ppid"])
        for pid, info in known.items()
        if info["create_time"] >= known.get(info["ppid"], info)["create_time"]
    ]


def _threads(pid: int) -> list[str]:
    try:
        return [f"/proc/{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


def _status(folder: str) -> list[bytes]:
    """The fields after the process's name, which may itself hold spaces and brackets: state, parent, ..."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""
