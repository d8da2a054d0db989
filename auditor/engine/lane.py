"""One private copy and the workers that run pytest in it, one run at a time."""

from __future__ import annotations

import contextlib
import json
import os
import select
import socket
import subprocess
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, TypeVar

from auditor.confinement.descendants import end_tree
from auditor.engine.clock import Clock, Limit
from auditor.engine.copy import Copy, remove
from auditor.engine.launcher import Launcher, Room, Worker
from auditor.engine.run import Run
from auditor.project.model import Project
from auditor.worker.protocol import Channel, Job

# From the slowest: a new interpreter; a fork of a pytest that has at most loaded its plugins; a fork of one that is
# about to touch the project; a fork of one that has collected the tests.
Route = Literal["plain", "fresh", "cold", "warm"]
Started = TypeVar("Started", bound=Worker)

_MOST_EVENT_BYTES = 256 * 1024**2
_OUTPUT_TAIL = 4000
_SERVER_PATIENCE = 60.0
_NOTHING: Mapping[str, Any] = MappingProxyType({})


class Closed(Exception):
    """The audit is being stopped."""


class _ServerLost(Exception):
    pass


class Lane:
    def __init__(self, project: Project, launcher: Launcher, folder: Path) -> None:
        self._project = project
        self._launcher = launcher
        self._folder = folder
        self._temp = folder / "tmp"
        self._copy: Copy | None = None
        self._lock = threading.Lock()  # `close` comes from another thread
        self._is_closed = False
        self._clock: Clock | None = None
        self.start_seconds = 0.0  # what Python and pytest took to start, which no fork pays again
        self._processes: list[Worker] = []
        self._servers: dict[Route, Channel] = {}
        self._parking: dict[Route, tuple[Job, Limit]] = {}
        for name in ("tmp", "log", "orders"):
            (folder / name).mkdir(parents=True)
        # Held open, so that nothing that a run puts in their place is ever followed.
        self._events = (folder / "log" / "events").open("a+b", buffering=0)
        self._output = (folder / "log" / "output").open("a+b", buffering=0)

    @property
    def copy(self) -> Copy:
        if self._copy is None:
            self._copy = Copy(self._project, self._folder / "copy")
            setup = self._launcher.setup(self._copy.root, self._folder / "log" / "events", self._temp)
            self._put_order("setup.json", setup)
        return self._copy

    @property
    def is_idle(self) -> bool:
        clock = self._clock
        return clock is not None and clock.is_idle

    def run(
        self,
        route: Route,
        job: Job,
        limit: Limit,
        files: Mapping[str, bytes] = _NOTHING,
        variables: Mapping[str, str] = _NOTHING,
    ) -> Run:
        """Run pytest with `files` changed, and leave the copy clean. Only the plain route takes `variables`."""
        try:
            server = None if route == "plain" else self._server(route)
            self._clear_logs()
            self.copy.write(files)
            return self._run_forked(server, job, limit) if server else self._run_once(job, limit, variables)
        except (EOFError, ConnectionError, TimeoutError, _ServerLost):
            self._end_workers()
            return self._read(1, 0.0, with_output=True, fault="The worker ended unexpectedly.")
        finally:
            self._tidy()

    def park(self, route: Route, job: Job, limit: Limit) -> Run:
        """Start the server of a route. Its run has the exit code 0 where it is ready."""
        self._parking[route] = job, limit
        self.unpark(route)
        try:
            self._server(route)
            return self._read(0, 0.0)
        except (EOFError, ConnectionError, TimeoutError, _ServerLost):
            self._end_workers()
            return self._read(1, 0.0, with_output=True)
        finally:
            self._tidy()

    def unpark(self, route: Route) -> None:
        if server := self._servers.pop(route, None):
            server.connection.close()

    def close(self) -> None:
        """End every process. A run in another thread then raises Closed."""
        with self._lock:
            self._is_closed = True
            for process in self._processes:
                if process.poll() is None:
                    end_tree(process.pid)

    def release(self) -> None:
        """Once no thread uses the lane."""
        self._end_workers()
        if self._copy:
            self._copy.close()
        self._events.close()
        self._output.close()

    def _server(self, route: Route) -> Channel:
        if route in self._servers:
            return self._servers[route]
        parent = None if route == "fresh" else self._server("fresh")
        job, limit = self._parking.get(route, ({}, Limit(stall=_SERVER_PATIENCE)))
        self._clear_logs()
        ours, theirs = socket.socketpair()
        ours.settimeout(_SERVER_PATIENCE)
        server = self._servers[route] = Channel(ours)
        with theirs:
            if parent:
                parent.send(job, theirs.fileno())
                pid = parent.receive()["pid"]
            else:
                fd = theirs.fileno()
                pid = self._start(lambda room: self._launcher.start_server(self._arguments("serve", fd), room, fd)).pid
        clock = self._start_clock(limit, pid)
        if not clock.wait_for(_has_message(server)):
            raise _ServerLost
        if not parent:
            self.start_seconds = clock.elapsed
        server.receive()
        self._tidy()
        return server

    def _run_forked(self, server: Channel, job: Job, limit: Limit) -> Run:
        server.send(job)
        reply = server.receive()
        if "refused" in reply:
            return Run.of("unsure", refused=True)
        clock = self._start_clock(limit, int(reply["pid"]))
        in_time = clock.wait_for(_has_message(server))
        if not in_time:
            server.send({"stop": True})
        code = server.receive()["exit"]
        return self._read(code if in_time else None, clock.elapsed, with_output=bool(job.get("report")))

    def _run_once(self, job: Job, limit: Limit, variables: Mapping[str, str]) -> Run:
        arguments = self._arguments("once", self._put_order("job.json", job))
        process = self._start(lambda room: self._launcher.start(arguments, room, variables))
        clock = self._start_clock(limit, process.pid)
        in_time = clock.wait_for(_has_ended(process))
        self._end(process)
        return self._read(process.returncode if in_time else None, clock.elapsed, with_output=True)

    def _start(self, start: Callable[[Room], Started]) -> Started:
        root = self.copy.root
        writable = [root.parent, self._temp, self._folder / "log"]
        with self._lock:
            if self._is_closed:
                raise Closed
            process = start(Room(root, self._temp, writable, [self._folder / "orders"], self._output))
            self._processes.append(process)
        return process

    def _arguments(self, mode: str, argument: object) -> list[str]:
        return [mode, str(self._folder / "orders" / "setup.json"), str(argument)]

    def _end(self, process: Worker) -> None:
        with self._lock:
            if process.poll() is None:
                end_tree(process.pid)
            process.wait()
            self._processes.remove(process)
        if process.stdin:
            process.stdin.close()

    def _end_workers(self) -> None:
        for process in list(self._processes):
            self._end(process)
        for route in list(self._servers):
            self.unpark(route)

    def _start_clock(self, limit: Limit, pid: int) -> Clock:
        self._clock = Clock(limit, lambda: os.fstat(self._events.fileno()).st_size, pid)
        return self._clock

    def _put_order(self, name: str, order: object) -> Path:
        path = self._folder / "orders" / name
        path.write_text(json.dumps(order), encoding="ascii")
        return path

    def _clear_logs(self) -> None:
        self._events.truncate(0)
        self._output.truncate(0)

    def _read(self, code: int | None, seconds: float, *, with_output: bool = False, fault: str = "") -> Run:
        if self._is_closed:
            raise Closed
        output = ""
        if with_output:
            self._output.seek(max(0, os.fstat(self._output.fileno()).st_size - _OUTPUT_TAIL))
            output = self._output.read(_OUTPUT_TAIL).decode(errors="replace")
        self._events.seek(0)
        data = self._events.read(min(os.fstat(self._events.fileno()).st_size, _MOST_EVENT_BYTES))
        run = Run.parse(data, code, seconds, output.replace(f"{self.copy.root}{os.sep}", ""))
        if fault:
            run.events.append({"kind": "fault", "message": f"{fault}\n{output}".strip()})
        return run

    def _tidy(self) -> None:
        self._clock = None
        if not self._is_closed:
            self.copy.restore()
            for name in os.listdir(self._temp):
                remove(self._temp / name)


def _has_message(server: Channel) -> Callable[[float], bool]:
    return lambda seconds: server.has_buffered or bool(select.select([server.connection], [], [], seconds)[0])


def _has_ended(process: subprocess.Popen[bytes]) -> Callable[[float], bool]:
    def wait(seconds: float) -> bool:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(min(seconds, 0.01))  # `wait` polls ever more slowly, and would oversleep a short run.
        return process.returncode is not None

    return wait
