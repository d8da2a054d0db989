"""Starting a stranger's command so that it reaches only its own scratch folders and what Python needs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from auditor.core import CannotAudit
from auditor.sandbox import access, bytecode, editable, seatbelt
from auditor.sandbox.guard import Guard, Room
from auditor.sandbox.hosts import Host, Hosted
from auditor.sandbox.keeper.plan import Plan
from auditor.sandbox.machine import CONTAINER
from auditor.sandbox.paths import is_within, real_paths

_REMEDY = (
    f"Run it in a Linux container: {CONTAINER}\n"
    "Inside a throwaway container or virtual machine, --no-sandbox will do. `audit doctor` says what works here."
)


class Sandbox(Guard):
    """Confinement for the commands of one interpreter. Threads may share it.

    `readable` is granted to every command. `hidden` folders stay closed even inside a readable one, as our own
    packets always do. Only an interpreter that `is_trusted` is ever started outside.
    """

    is_strict = True

    def __init__(
        self, python: Path, *, readable: Sequence[Path] = (), hidden: Sequence[Path] = (), is_trusted: bool = True
    ) -> None:
        super().__init__()
        if reason := self.machine.why_not_strict:
            raise CannotAudit(reason, _REMEDY)
        self._python = python.absolute()
        self._layout = access.layout_of(self._python)
        if is_trusted:
            bytecode.compile_tools(self._python, self._layout)
        self._hidden = access.our_data(self._layout) | real_paths(hidden)
        self._listable = editable.import_folders(self._layout)
        needed = access.needed_by(self._python, self._layout)
        self._readable = {path for path in needed if not self._hiding(path)} | self._granted(readable)
        self._parts = self._parts_of(self._readable) | {(folder, False) for folder in self._listable}

    def environment(self, home: Path) -> dict[str, str]:
        """All the variables of a confined run. `home` exists and is writable; temporary files go there too."""
        variables = {
            "HOME": str(home),
            "TMPDIR": str(home),
            "PATH": ":".join(dict.fromkeys([str(self._python.parent), "/usr/local/bin", "/usr/bin", "/bin"])),
            "LANG": "en_US.UTF-8" if self.machine.has("seatbelt") else "C.UTF-8",
            "TZ": "UTC",
            "USER": "audit",
            "LOGNAME": "audit",
            "GIT_CONFIG_NOSYSTEM": "1",  # git gives up on a file that it cannot read.
            "GIT_ATTR_NOSYSTEM": "1",
        }
        if user_base := self._layout["user_base"]:
            variables["PYTHONUSERBASE"] = user_base
        else:
            variables["PYTHONNOUSERSITE"] = "1"
        if libraries := access.library_path():
            variables["LD_LIBRARY_PATH"] = ":".join(libraries)
        return variables

    def fork(
        self,
        host: Host,
        arguments: Sequence[str],
        room: Room,
        env: Mapping[str, str],
        *,
        stdout: IO[Any],
        pass_fds: Sequence[int] = (),
    ) -> Hosted:
        """Like `spawn` with a pipe for standard input, but the command is a copy of the host's program."""
        libraries = list(map(str, self._readable))

        def start(plan: Plan) -> Hosted:
            return host.fork(plan, arguments, env, stdout.fileno(), libraries)

        return self._keep(start, room, pass_fds)

    def _seatbelt(self, room: Room) -> list[str]:
        readable = self._readable | self._granted(room.readable)
        return seatbelt.command(self._granted(room.writable, writing=True), readable, self._hidden, self._listable)

    def _rules(self, room: Room) -> list[tuple[Path, int]]:
        from auditor.sandbox import landlock

        parts = self._parts | self._parts_of(self._granted(room.readable))
        return [
            *((path, landlock.READ if is_whole else landlock.LIST) for path, is_whole in parts),
            *((path, landlock.WRITE) for path in self._granted(room.writable, writing=True)),
            *((device, landlock.USE_DEVICE) for device in self._devices),
            (Path("/proc"), landlock.LIST),  # Names only: the worker finds its strays among them.
        ]

    def _filter(self) -> bytes:
        from auditor.sandbox import seccomp

        has = self.machine.has
        return seccomp.for_a_stranger(
            self.machine.landlock, is_supervised=has("supervisor"), own_network=has("namespaces")
        )

    def _granted(self, paths: Iterable[Path], *, writing: bool = False) -> set[Path]:
        granted = real_paths(paths)
        for path in granted:
            inside = (folder for folder in self._hidden if writing and is_within(folder, path))
            if folder := self._hiding(path) or next(inside, None):
                raise CannotAudit(
                    f"Confined code cannot be given {path}, since {folder} is hidden from it.",
                    "Keep submissions and temporary folders apart from task packets.",
                )
        return granted

    def _hiding(self, path: Path) -> Path | None:
        return next((folder for folder in self._hidden if is_within(path, folder)), None)

    def _parts_of(self, paths: Iterable[Path]) -> set[tuple[Path, bool]]:
        return {part for path in paths for part in access.around(path, self._hidden)}
