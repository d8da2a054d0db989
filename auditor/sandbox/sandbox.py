"""Starting a command so that it reaches only its own scratch folders and what Python needs."""

from __future__ import annotations

import contextlib
import marshal
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any, TypeVar, cast

from auditor.core import CannotAudit
from auditor.sandbox import access, bytecode, seccomp
from auditor.sandbox.hosts import Host, Hosted
from auditor.sandbox.plan import Plan
from auditor.sandbox.process_tree import end_tree

MAX_MEMORY = 4 * 1024**3
MAX_FILE_SIZE = 1024**3
MAX_SHARED_MEMORY = 64 * 1024**2
MAX_TASKS = 1024  # processes and threads

_LAUNCHER = Path(__file__).with_name("launcher.py")
_REMEDY = "Use Linux 6.12 or later, or pass --no-sandbox for code that you trust or inside a throwaway virtual machine."

Stream = int | IO[Any] | None
Keeper = TypeVar("Keeper", "subprocess.Popen[bytes]", Hosted)


def unavailable() -> str | None:
    """Why this system cannot confine, as a sentence; None where it can."""
    if sys.platform != "linux":
        return "Confinement needs Linux, and this is another system."
    system = os.uname()
    if system.machine not in seccomp.MACHINES or sys.maxsize < 2**32:
        return f"Confinement needs a 64-bit Python on x86-64 or ARM, and this is another kind ({system.machine})."
    try:
        from auditor.sandbox import landlock

        abi = landlock.abi()
    except ImportError as error:
        return f"Confinement needs py-landlock, which does not load: {error}."
    except OSError as error:
        return f"Confinement needs Landlock, which this kernel or container does not offer: {error}."
    if abi < landlock.SIGNALS_ABI:
        return (
            f"Linux {system.release} has Landlock version {abi}, which cannot stop signals to other programs. "
            f"Confinement needs version {landlock.SIGNALS_ABI}, from Linux 6.12."
        )
    return None


class Sandbox:
    """Confinement for the commands of one interpreter. Threads may share it.

    `readable` is granted to every command. `hidden` folders stay closed even inside a readable one, as our own
    packets always do. Without `own_mounts`, it behaves as on a system that refuses user namespaces.
    """

    def __init__(
        self, python: Path, *, readable: Sequence[Path] = (), hidden: Sequence[Path] = (), own_mounts: bool = True
    ) -> None:
        if reason := unavailable():
            raise CannotAudit(reason, _REMEDY)
        self._python = python.absolute()
        self._layout = access.layout_of(self._python)
        bytecode.compile_tools(self._python, self._layout)
        self._hidden = access.our_data(self._layout) | access.real_paths(hidden)
        # The right to use a private /dev/shm would hold for all that is mounted into it.
        self._own_mounts = own_mounts and not any(folder.is_relative_to("/dev/shm") for folder in self._hidden)
        self._readable = access.needed_by(self._python, self._layout) | self._granted(readable)
        self._read_rules = self._rules_to_read(self._readable)

    def environment(self, home: Path) -> dict[str, str]:
        """All the variables of a confined run. `home` exists and is writable; temporary files go there too."""
        variables = {
            "HOME": str(home),
            "TMPDIR": str(home),
            "PATH": ":".join(dict.fromkeys([str(self._python.parent), "/usr/local/bin", "/usr/bin", "/bin"])),
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "USER": "audit",
            "LOGNAME": "audit",
        }
        if user_base := self._layout["user_base"]:
            variables["PYTHONUSERBASE"] = user_base
        else:
            variables["PYTHONNOUSERSITE"] = "1"
        if libraries := access.library_path():
            variables["LD_LIBRARY_PATH"] = ":".join(libraries)
        return variables

    def spawn(
        self,
        argv: Sequence[str | Path],
        *,
        cwd: str | Path,
        env: Mapping[str, str],
        writable: Sequence[Path],
        readable: Sequence[Path] = (),
        stdin: Stream,
        stdout: Stream,
        pass_fds: Sequence[int] = (),
    ) -> subprocess.Popen[bytes]:
        """Start `argv` confined, in a new session, with standard error joined to standard output.

        The process returned is the command's keeper. It ends as the command does, once no descendant is left;
        `end_tree` ends it early. Grants hold for the folders that exist now, not for later ones of the same name.
        They follow links, so never grant a path that an earlier confined run could have replaced.
        """

        def start(plan: Plan) -> subprocess.Popen[bytes]:
            return subprocess.Popen(
                [sys.executable, "-I", "-S", _LAUNCHER, marshal.dumps(cast(Any, plan)).hex(), *argv],
                cwd="/",
                env=env,
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.STDOUT,
                pass_fds=[*pass_fds, plan["ruleset"], plan["report"]],
                start_new_session=True,
            )

        return self._confine(start, cwd, writable, readable, pass_fds)

    def fork(
        self,
        host: Host,
        arguments: Sequence[str],
        *,
        cwd: str | Path,
        env: Mapping[str, str],
        writable: Sequence[Path],
        readable: Sequence[Path] = (),
        stdout: IO[Any],
        pass_fds: Sequence[int] = (),
    ) -> Hosted:
        """Like `spawn` with a pipe for standard input, but the command is a copy of the host's program."""
        libraries = list(map(str, self._readable))

        def start(plan: Plan) -> Hosted:
            return host.fork(plan, arguments, env, stdout.fileno(), libraries)

        return self._confine(start, cwd, writable, readable, pass_fds)

    def _confine(
        self,
        start: Callable[[Plan], Keeper],
        cwd: str | Path,
        writable: Sequence[Path],
        readable: Sequence[Path],
        pass_fds: Sequence[int],
    ) -> Keeper:
        from auditor.sandbox import landlock

        to_write: set[Path] = self._granted(writable, writing=True)
        to_read: set[Path] = self._granted(readable)
        rules = [
            *self._read_rules,
            *self._rules_to_read(to_read),
            *((path, landlock.WRITE) for path in to_write),
            *((Path(device), landlock.USE_DEVICE) for device in access.DEVICES),
            (Path("/proc"), landlock.LIST),  # Names only: the worker finds its strays among them.
        ]
        try:
            with contextlib.ExitStack() as until_started:
                with contextlib.ExitStack() as until_forked:
                    ruleset = landlock.ruleset(rules)
                    until_forked.callback(os.close, ruleset)
                    failure, report = os.pipe()
                    until_forked.callback(os.close, report)
                    until_started.callback(os.close, failure)
                    plan: Plan = {
                        "controller": os.getpid(),
                        "report": report,
                        "ruleset": ruleset,
                        "passed": list(pass_fds),
                        "cwd": os.path.abspath(cwd),
                        "writable": list(map(str, to_write)),
                        "readable": list(map(str, to_read | self._readable)),
                        "write_rights": landlock.WRITE,
                        # Socket files such as the session bus run any program on request. Where Landlock cannot
                        # tell those from the command's own, it gets none.
                        "filter": seccomp.program(unix_sockets=landlock.abi() >= landlock.SOCKET_FILES_ABI),
                        "own_mounts": self._own_mounts,
                        "memory": MAX_MEMORY,
                        "file_size": MAX_FILE_SIZE,
                        "shared_memory": MAX_SHARED_MEMORY,
                        "tasks": MAX_TASKS,
                    }
                    process = start(plan)
                _await_start(process, failure)
        except OSError as error:
            raise CannotAudit(f"Cannot start a confined process: {error}", _REMEDY) from error
        return process

    def _granted(self, paths: Iterable[Path], *, writing: bool = False) -> set[Path]:
        granted = access.real_paths(paths)
        for path in granted:
            for folder in self._hidden:
                if access.is_within(path, folder) or (writing and access.is_within(folder, path)):
                    raise CannotAudit(
                        f"Confined code cannot be given {path}, since {folder} is hidden from it.",
                        "Keep submissions and temporary folders apart from task packets.",
                    )
        return granted

    def _rules_to_read(self, paths: Iterable[Path]) -> list[tuple[Path, int]]:
        from auditor.sandbox import landlock

        parts = {part for path in paths for part in access.around(path, self._hidden)}
        return [(path, landlock.READ if whole else landlock.LIST) for path, whole in parts]


def _await_start(process: subprocess.Popen[bytes] | Hosted, failure: int) -> None:
    try:
        if reason := os.read(failure, 4096):
            raise OSError(os.fsdecode(reason))
    except BaseException:
        end_tree(process.pid)
        process.wait()
        for pipe in filter(None, (process.stdin, process.stdout)):
            pipe.close()
        raise
