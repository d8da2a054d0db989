"""Stopping a call that runs away, or that does what no written test may do.

Confinement protects the machine during the search, but the reader runs the test unconfined. So an input that
changes a file outside its own folder, starts a program or uses the network is never a witness.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

from ..paths import is_within

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# For each audit event that changes files, how many of its first arguments are paths.
_FILE_CHANGES = dict.fromkeys(["os.mkdir", "os.remove", "os.rmdir", "os.chmod", "os.chown", "os.truncate"], 1)
_FILE_CHANGES |= {
    "os.utime": 1,
    "shutil.rmtree": 1,
    "sqlite3.connect": 1,
    "os.rename": 2,
    "os.link": 2,
    "os.symlink": 2,
}
_FORBIDDEN = {"subprocess.Popen", "os.system", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.kill"}
_FORBIDDEN |= {"os.killpg", "os.putenv", "os.unsetenv", "os.chdir", "builtins.breakpoint", "webbrowser.open"}
_FORBIDDEN |= {f"socket.{event}" for event in ("connect", "bind", "sendto", "getaddrinfo", "gethostbyname")}


class Abandoned(BaseException):
    """The call is of no use. Not an Exception, so that the code under test does not swallow it."""


class Endless(Abandoned):
    """The call has used up its steps."""


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """For what counting steps cannot stop: waiting, and long work in C."""
    usual = signal.signal(signal.SIGALRM, _abandon)
    signal.setitimer(signal.ITIMER_REAL, seconds, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)


def _abandon(*_: object) -> None:
    raise Abandoned


class Guard:
    """Gives the calls an empty working folder, and watches what they do while `is_on`."""

    def __init__(self) -> None:
        self.is_on = False
        self.was_breached = False
        self.used_folder = False
        self._temp = os.path.realpath(tempfile.gettempdir())
        self._folder = ""
        self.move_to_new_folder()
        sys.addaudithook(self._hear)

    def move_to_new_folder(self) -> None:
        self._folder = tempfile.mkdtemp(dir=self._temp)
        tempfile.tempdir = tempfile.mkdtemp(dir=self._temp)
        os.chdir(self._folder)

    def reset(self) -> None:
        if self.used_folder:
            shutil.rmtree(self._folder, ignore_errors=True)
            os.makedirs(self._folder, exist_ok=True)
            os.chdir(self._folder)
        self.was_breached = self.used_folder = False

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.is_on:
            return
        if event == "open":
            changed = arguments[:1] if arguments[2] & _WRITING else ()
        elif event in _FILE_CHANGES:
            changed = arguments[: _FILE_CHANGES[event]]
        elif event in _FORBIDDEN:
            self.was_breached = True
            raise Abandoned
        else:
            return
        for path in (os.path.abspath(os.fsdecode(path)) for path in changed if not isinstance(path, int)):
            if is_within(path, self._folder):
                self.used_folder = True
            elif path != os.devnull and not path.startswith(tempfile.gettempdir() + os.sep):
                self.was_breached = True
                raise Abandoned
