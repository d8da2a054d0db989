"""Finding and ending the processes below one of ours.

The launcher loads this file by path, so it uses the standard library only.
"""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable

_HALT_PATIENCE = 1.0  # seconds; a process that is blocked in the kernel does not stop on request
_HALTED_STATES = (b"T", b"t", b"Z", b"X")
_CHILD_LISTS = "/proc/thread-self/children"  # an option of the kernel
_WINDOWS_LISTING = 'Get-CimInstance Win32_Process | ForEach-Object { "$($_.ProcessId) $($_.ParentProcessId)" }'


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
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
    else:
        try:
            _stop([pid])
            end_descendants(pid)
        finally:
            _send(pid, signal.SIGKILL)


def end_descendants(pid: int) -> None:
    """Kill all below a process that does not fork meanwhile. Not on Windows."""
    stopped: dict[int, None] = {}
    try:
        # Stopped processes cannot fork, so the tree is whole once a search finds nothing new.
        while fresh := [member for member in descendants(pid) if member not in stopped]:
            stopped.update(dict.fromkeys(fresh))
            _stop(fresh)
    finally:
        # Children first: stopped processes wake up when their group loses its last link to the session.
        for member in reversed(stopped):
            _send(member, signal.SIGKILL)


def _stop(pids: list[int]) -> None:
    """A fork that is under way when the signal comes shows up only once its parent has halted, so wait for that."""
    reached = [pid for pid in pids if _send(pid, signal.SIGSTOP)]
    deadline = time.monotonic() + _HALT_PATIENCE
    for pid in reached if sys.platform == "linux" else ():
        while not all(map(_has_halted, _threads(pid))) and time.monotonic() < deadline:
            time.sleep(0.0002)


def _has_halted(thread: str) -> bool:
    fields = _status(thread)
    if not fields or fields[0] in _HALTED_STATES:
        return True
    # The parent of a stopped vfork child sleeps in the kernel for good, with its fork already visible.
    return fields[0] == b"D" and any(word in _read(f"{thread}/wchan") for word in (b"vfork", b"clone"))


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
        return lambda pid: [int(child) for thread in _threads(pid) for child in _read(f"{thread}/children").split()]
    children: defaultdict[int, list[int]] = defaultdict(list)
    for child, parent in _parents_from_proc() if sys.platform == "linux" else _parents_from_listing():
        children[parent].append(child)
    return children.__getitem__


def _parents_from_proc() -> list[tuple[int, int]]:
    pids = filter(str.isdigit, os.listdir("/proc"))
    return [(int(pid), int(fields[1])) for pid in pids if (fields := _status(f"/proc/{pid}"))]


def _parents_from_listing() -> list[tuple[int, int]]:
    command = ["ps", "-A", "-o", "pid=", "-o", "ppid="]
    if sys.platform == "win32":
        command = ["powershell", "-NoProfile", "-Command", _WINDOWS_LISTING]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as listing:
        numbers = [int(word) for word in listing.communicate()[0].split()]
    return [pair for pair in zip(numbers[::2], numbers[1::2], strict=True) if pair[0] != listing.pid]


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
