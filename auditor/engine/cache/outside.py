"""What the runs of an audit have used outside their private copies, from the log that the workers share."""

from __future__ import annotations

import os
import stat
import threading
from pathlib import Path
from typing import NamedTuple

from auditor.engine.cache.fingerprint import digest, of_path
from auditor.execution import parse_event
from auditor.worker.protocol.events import EVERY_NAME, UsedPath, UsedUnknown, UsedVariable
from auditor.worker.shared import signature


class Use(NamedTuple):
    name: str  # of a file, a folder or an environment variable
    is_variable: bool = False
    is_listed: bool = False
    is_timed: bool = False

    def state(self) -> str:
        if self.is_variable:
            return digest(sorted(os.environ) if self.name == EVERY_NAME else os.environ.get(self.name))
        status = signature(self.name, is_timed=self.is_timed) or []
        content = of_path(self.name) if self.is_listed or not os.path.isdir(self.name) else ""
        return digest(status if self.is_timed else status[:1], content, os.path.realpath(self.name))


class Outside:
    def __init__(self, log: Path) -> None:
        self.states: dict[Use, str] = {}
        self.unknown: str | None = None  # something whose state cannot be known
        self._log: Path | None = log
        self._seen: set[bytes] = set()
        self._read_bytes = 0
        self._lock = threading.Lock()

    def catch_up(self) -> None:
        with self._lock:
            if not self._log:
                return
            with self._log.open("rb") as log:
                log.seek(self._read_bytes)
                lines = log.read().split(b"\n")[:-1]
            self._read_bytes += sum(map(len, lines)) + len(lines)
            for line in lines:
                if line not in self._seen and not self.unknown:
                    self._seen.add(line)
                    self._note(line)

    def finish(self) -> None:
        self.catch_up()
        self._log = None

    def _note(self, line: bytes) -> None:
        match parse_event(line):
            case UsedVariable(name):
                use = Use(name, is_variable=True)
                self.states[use] = use.state()
            case UsedPath(path, is_listed, is_timed, then):
                use = Use(path, is_listed=is_listed, is_timed=is_timed)
                self.states[use] = use.state()
                if signature(path, is_timed=is_timed) != then:
                    self.unknown = f"{path}, which changed during the audit"
                elif then and not (stat.S_ISREG(then[0]) or stat.S_ISDIR(then[0])):
                    self.unknown = f"{path}, which is no ordinary file"
            case UsedUnknown(what):
                self.unknown = what
            case _:
                self.unknown = "something that could not be recorded"
