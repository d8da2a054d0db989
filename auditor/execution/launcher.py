"""Starting the project's interpreter on our worker, confined where that was asked for."""

from __future__ import annotations

import contextlib
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias

from auditor.core import PACKAGE, CannotAudit
from auditor.execution.setup import Setups
from auditor.project import Project
from auditor.sandbox import Hosted, host_for

BOOT_SCRIPT = PACKAGE / "worker" / "boot.py"

# They describe a pytest or a coverage run around us, or would slow every run down.
_NOT_INHERITED = ("COVERAGE_", "COV_CORE_", "PYTEST_CURRENT_TEST", "PYTEST_XDIST_", "PYTHONDONTWRITEBYTECODE")


Worker: TypeAlias = "subprocess.Popen[bytes] | Hosted"


class Room(NamedTuple):
    """Where a worker runs."""

    root: Path
    temp: Path
    writable: Sequence[Path]
    readable: Sequence[Path]
    output: IO[bytes]


class Launcher:
    def __init__(self, project: Project, scratch: Path) -> None:
        self._project = project
        self._scratch = scratch
        self.setups = Setups(project, scratch)
        (scratch / "shared").mkdir()
        self._sandbox = None
        if project.sandbox:
            from auditor.sandbox import Sandbox

            self._sandbox = Sandbox(project.python, hidden=project.hidden)

    def start(
        self, arguments: Sequence[str], room: Room, variables: Mapping[str, str], pass_fds: Sequence[int] = ()
    ) -> subprocess.Popen[bytes]:
        command = [str(self._project.python), str(BOOT_SCRIPT), *arguments]
        environment = {**self._environment(room.temp), **variables}
        try:
            if self._sandbox:
                return self._sandbox.spawn(
                    command,
                    cwd=room.root,
                    env=environment,
                    writable=room.writable,
                    readable=room.readable,
                    stdin=subprocess.PIPE,
                    stdout=room.output,
                    pass_fds=pass_fds,
                )
            return subprocess.Popen(
                command,
                cwd=room.root,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=room.output,
                stderr=subprocess.STDOUT,
                pass_fds=pass_fds,
                start_new_session=True,
            )
        except OSError as error:
            raise cannot_start(self._project, error.strerror or str(error)) from None

    def start_server(self, arguments: Sequence[str], room: Room, fd: int) -> Worker:
        """As a fork of a host, where this process keeps one."""
        environment = self._environment(room.temp)
        if self._sandbox and (host := host_for(str(self._project.python), str(BOOT_SCRIPT), environment)):
            with contextlib.suppress(CannotAudit):  # A new interpreter then does as well, or says what is wrong.
                return self._sandbox.fork(
                    host,
                    arguments,
                    cwd=room.root,
                    env=environment,
                    writable=room.writable,
                    readable=room.readable,
                    stdout=room.output,
                    pass_fds=[fd],
                )
        return self.start(arguments, room, {}, [fd])

    def _environment(self, temp: Path) -> dict[str, str]:
        inherited = self._sandbox.environment(temp) if self._sandbox else os.environ
        environment = {name: value for name, value in inherited.items() if not name.startswith(_NOT_INHERITED)}
        environment |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temp))
        # Every process must collect parameters that come from a set in the same order.
        if not environment.get("PYTHONHASHSEED", "").isdigit():
            environment["PYTHONHASHSEED"] = "0"
        if entries := environment.get("PYTHONPATH"):
            environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, entries.split(os.pathsep)))
        python = self._project.python
        if (python.parent.parent / "pyvenv.cfg").is_file() and not self._sandbox:
            environment["PATH"] = os.pathsep.join([str(python.parent), environment.get("PATH", os.defpath)])
        if python.is_relative_to(self._project.root) and python != Path(sys.executable) and not self._sandbox:
            # Or importing from the project's .venv would write .pyc files into the audited tree.
            environment["PYTHONPYCACHEPREFIX"] = str(self._scratch / "bytecode")
        return environment


def cannot_start(project: Project, detail: str) -> CannotAudit:
    return CannotAudit(
        f"Cannot use {project.python} ({project.python_reason}). {detail.strip()}",
        "Choose a working Python 3.11 or later with --python.",
    )
