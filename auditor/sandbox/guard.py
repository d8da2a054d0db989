"""Starting a command so that it changes no file outside its own folders."""

from __future__ import annotations

import contextlib
import glob
import marshal
import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeVar, cast

from auditor.sandbox import seatbelt
from auditor.sandbox.hosts import BOOT, Hosted
from auditor.sandbox.keeper.plan import Plan
from auditor.sandbox.machine import this_machine
from auditor.sandbox.paths import real_paths
from auditor.sandbox.process_tree import end_tree

# Hard limits on a stranger's code: of one process, of one file, and the processes and threads of one command.
MAX_MEMORY, MAX_FILE_SIZE, MAX_TASKS = 4 * 1024**3, 1024**3, 1024
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx")
_MORE_DEVICES = ("/dev/pts", "/dev/dri", "/dev/nvidia*", "/dev/kfd", "/dev/dxg", "/dev/accel", "/dev/snd")

Stream = int | IO[Any] | None
Keeper = TypeVar("Keeper", "subprocess.Popen[bytes]", Hosted)


@dataclass(frozen=True)
class Room:
    """Where a command runs. Grants hold for what exists now, not for later files of the same name.

    They follow links, so never grant a path that an earlier confined run could have replaced.
    """

    cwd: Path
    writable: Sequence[Path] = ()
    readable: Sequence[Path] = ()  # where reading is confined
    temp: Path | None = None  # one of the writable folders
    log: Path | None = None  # it gets an event for each change that the keeper refuses
    shadowed: Sequence[Path] = ()  # folders whose changes go to `layers`, and are seen by this command alone
    layers: Path | None = None


class Guard:
    """Reading and the network stay open. Where the kernel cannot help, the command runs as it is."""

    is_strict = False

    def __init__(self) -> None:
        self.machine = this_machine()
        more = () if self.is_strict else (match for pattern in _MORE_DEVICES for match in glob.glob(pattern))
        self._devices = real_paths([*_DEVICES, *more])

    def spawn(
        self,
        argv: Sequence[str | Path],
        room: Room,
        env: Mapping[str, str],
        *,
        stdin: Stream,
        stdout: Stream,
        stderr: Stream = subprocess.STDOUT,
        pass_fds: Sequence[int] = (),
    ) -> subprocess.Popen[bytes]:
        """Start `argv` in a new session. Raises OSError.

        On Linux the process returned is the command's keeper. It ends as the command does, once no descendant is left;
        `end_tree` ends it early.
        """

        def start(command: Sequence[str | Path], *more_fds: int) -> subprocess.Popen[bytes]:
            streams: dict[str, Any] = {"stdin": stdin, "stdout": stdout, "stderr": stderr}
            fds = [*pass_fds, *(fd for fd in more_fds if fd >= 0)]
            return subprocess.Popen(command, cwd=room.cwd, env=env, pass_fds=fds, start_new_session=True, **streams)

        def start_keeper(plan: Plan) -> subprocess.Popen[bytes]:
            keeper = [sys.executable, "-I", "-S", str(BOOT), "main", marshal.dumps(cast(Any, plan)).hex()]
            return start([*keeper, *argv], plan["ruleset"], plan["report"])

        # Where all may be changed, the code may also mount and use sudo, which any confinement would prevent.
        if not self.machine.guards_in_the_kernel or any(path == path.parent for path in room.writable):
            return start(argv)
        if self.machine.has("seatbelt"):
            return start([*self._seatbelt(room), *argv])
        return self._keep(start_keeper, room, pass_fds)

    def run(self, argv: Sequence[str | Path], given: bytes, seconds: float) -> subprocess.CompletedProcess[bytes]:
        """Ask a program that may be the audited tree's, and let it change nothing. Raises as `subprocess.run` does."""
        pipe = subprocess.PIPE
        with self.spawn(argv, Room(Path(os.sep)), os.environ, stdin=pipe, stdout=pipe, stderr=pipe) as process:
            try:
                output, errors = process.communicate(given, seconds)
            finally:
                if process.poll() is None:
                    end_tree(process.pid)
        return subprocess.CompletedProcess(argv, process.returncode, output, errors)

    def _seatbelt(self, room: Room) -> list[str]:
        return seatbelt.command(real_paths(room.writable), None)

    def _rules(self, room: Room) -> list[tuple[Path, int]] | None:
        """None where Landlock has no part."""
        if not self.machine.guards_with_landlock:
            return None
        from auditor.sandbox import landlock

        shared_memory = [] if self.machine.has("supervisor") else [Path("/dev/shm")]  # for multiprocessing
        writable = real_paths([*room.writable, *shared_memory])
        return [
            *((path, landlock.WRITE) for path in writable),
            *((path, landlock.USE_DEVICE) for path in self._devices),
        ]

    def _filter(self) -> bytes:
        from auditor.sandbox import seccomp

        return seccomp.for_the_guard() if self.machine.has("supervisor") else b""

    def _keep(self, start: Callable[[Plan], Keeper], room: Room, pass_fds: Sequence[int]) -> Keeper:
        with contextlib.ExitStack() as until_started:
            with contextlib.ExitStack() as until_forked:
                failure, report = os.pipe()
                until_forked.callback(os.close, report)
                until_started.callback(os.close, failure)
                plan = self._plan(room, report, pass_fds)
                if (rules := self._rules(room)) is not None:
                    from auditor.sandbox import landlock

                    features = self.machine.landlock
                    plan["write_rights"] = landlock.WRITE & landlock.handled(features, is_strict=self.is_strict)
                    plan["moves_files"] = "moves" in features
                    plan["ruleset"] = landlock.ruleset(features, rules, is_strict=self.is_strict)
                    until_forked.callback(os.close, plan["ruleset"])
                process = start(plan)
            _await_start(process, failure)
        return process

    def _plan(self, room: Room, report: int, pass_fds: Sequence[int]) -> Plan:
        return {
            "controller": os.getpid(),
            "report": report,
            "ruleset": -1,
            "write_rights": 0,
            "moves_files": True,
            "passed": list(pass_fds),
            "cwd": os.path.abspath(room.cwd),
            "writable": list(map(str, real_paths(room.writable))),
            "devices": list(map(str, self._devices)),
            "shadowed": list(map(str, room.shadowed)),
            "layers": str(room.layers or ""),
            "temp": str(room.temp or ""),
            "log": str(room.log or ""),
            "filter": self._filter(),
            "is_strict": self.is_strict,
            "is_supervised": self.machine.has("supervisor"),
            "own_network": self.is_strict and self.machine.has("namespaces"),
            "borrows_sockets": self.machine.has("borrowing"),
            "memory": MAX_MEMORY,
            "file_size": MAX_FILE_SIZE,
            "tasks": MAX_TASKS,
        }


def _await_start(process: subprocess.Popen[bytes] | Hosted, failure: int) -> None:
    try:
        if reason := os.read(failure, 4096):
            raise OSError(os.fsdecode(reason))
    except BaseException:
        end_tree(process.pid)
        process.wait()
        for pipe in filter(None, (process.stdin, process.stdout, getattr(process, "stderr", None))):
            pipe.close()
        raise
