"""Confined workers as forks of one loaded interpreter, for a process that starts very many."""

from __future__ import annotations

import contextlib
import marshal
import os
import select
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    from auditor.sandbox.keeper.plan import Plan

BOOT = Path(__file__).with_name("boot.py")
# They lead into a run's own folders. The interpreter reads none of them as it starts.
_OF_ONE_RUN = ("HOME", "TMPDIR", "TEMP", "TMP", "XDG_CACHE_HOME")
_PATIENCE = 60.0
_MARSHAL_VERSION = 4  # The host may be another Python.

_lock = threading.Lock()
_hosts: dict[object, Host] | None = None


class Hosted:
    """A keeper that is the host's child and not ours, with as much of `Popen` as a lane needs.

    Only that it has ended is known, not how.
    """

    stdout = None

    def __init__(self, pid: int, stdin: IO[bytes], release: Callable[[int], object]) -> None:
        assert sys.platform == "linux"
        self.pid = pid
        self.stdin = stdin
        self._release = release
        self._ended: int | None = os.pidfd_open(pid)

    def poll(self) -> int | None:
        return 0 if self._has_ended(0) else None

    def wait(self) -> int:
        """Until this has returned the keeper is not reaped, so its number stays its own."""
        if self._ended is not None and self._has_ended(None):
            os.close(self._ended)
            self._ended = None
            self._release(self.pid)
        return 0

    def _has_ended(self, milliseconds: int | None) -> bool:
        if self._ended is None:
            return True
        watch = select.poll()
        watch.register(self._ended, select.POLLIN)
        return bool(watch.poll(milliseconds))


class Host:
    def __init__(self, python: str, program: str, environment: Mapping[str, str]) -> None:
        self._lock = threading.Lock()
        self._released: list[int] = []
        self._connection, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._connection.settimeout(_PATIENCE)
        with theirs:
            self._process = subprocess.Popen(
                [python, BOOT, "host", str(theirs.fileno()), program],
                cwd="/",
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def fork(
        self, plan: Plan, arguments: Sequence[str], environment: Mapping[str, str], output: int, libraries: list[str]
    ) -> Hosted:
        """Raises OSError where the host is lost, and is then of no more use."""
        passed = [plan["ruleset"], plan["report"], *plan["passed"]]
        request: dict[str, Any] = {"plan": plan, "arguments": list(arguments), "environment": dict(environment)}
        request |= {"fds": [0, 1, 2, *passed], "libraries": libraries}
        reader, writer = os.pipe()
        stdin = open(writer, "wb")  # noqa: SIM115 - It lives as long as the keeper.
        try:
            with self._lock:
                request["released"] = [self._released.pop() for _ in range(len(self._released))]
                data = marshal.dumps(request, _MARSHAL_VERSION)
                socket.send_fds(self._connection, [data], [reader, output, output, *passed])
                pid = marshal.loads(self._connection.recv(64))
            return Hosted(pid, stdin, self._released.append)
        except (OSError, EOFError) as error:
            stdin.close()
            self.close()
            raise OSError(f"the process that forks them has ended ({error})") from None
        finally:
            os.close(reader)

    def close(self) -> None:
        self._connection.close()
        self._process.kill()
        self._process.wait()


@contextlib.contextmanager
def hosting() -> Iterator[None]:
    """Meanwhile `host_for` gives hosts, in every thread."""
    global _hosts
    hosts: dict[object, Host] = {}
    _hosts = hosts
    try:
        yield
    finally:
        _hosts = None
        for host in hosts.values():
            host.close()


def host_for(python: str, program: str, environment: Mapping[str, str]) -> Host | None:
    shared = {name: value for name, value in environment.items() if name not in _OF_ONE_RUN}
    key = python, program, frozenset(shared.items())
    with _lock:
        if (hosts := _hosts) is None:
            return None
        if key not in hosts or not hosts[key].is_alive:
            hosts[key] = Host(python, program, shared)
        return hosts[key]
