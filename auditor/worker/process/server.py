"""A parked process, which forks a run for each job that arrives."""

from __future__ import annotations

import contextlib
import os
import socket
from collections.abc import Callable, Iterator
from os import _exit, chdir, close, getcwd, set_inheritable  # By name, since tests patch `os`.
from random import getstate, setstate

from ..protocol import Channel
from ..protocol.orders import Job, Reply
from . import reaping, unpatched

_forking: list[bool] = []  # not empty during a fork of ours


def hide_our_forks() -> None:
    """From the handlers that are registered from now on: the run that a fork stands for never forked."""
    register = os.register_at_fork

    def unless_ours(handler: Callable[[], object]) -> Callable[[], object]:
        return (lambda: _forking or handler()) if callable(handler) else handler

    def register_at_fork(**handlers: Callable[[], object]) -> None:
        register(**{when: unless_ours(handler) for when, handler in handlers.items()})

    os.register_at_fork = register_at_fork  # type: ignore[assignment]


class Server:
    def __init__(self, fd: int) -> None:
        self.passed_fd = -1  # in a fork that is to park in its turn, the socket on which it serves
        self._fd = fd
        self._channel: Channel[Reply, Job] = Channel(socket.socket(fileno=fd))
        self._parked: set[int] = set()
        self._folder = ""
        reaping.adopt_orphans()

    def jobs(self) -> Iterator[Job]:
        """Once the controller has gone, this ends the process."""
        with contextlib.suppress(EOFError, ConnectionError):
            while True:
                if "stop" not in (job := self._channel.receive()):  # That has ended the run that it was meant for.
                    self.return_to_folder()
                    yield job
        reaping.end_strays(set())
        _exit(0)

    def ready(self, *, can_fork: bool = True) -> None:
        self._folder = getcwd()
        self.reply({"ready": can_fork})

    def return_to_folder(self) -> None:
        """A fork may have deleted it, and then the controller has made another."""
        with contextlib.suppress(OSError):
            chdir(self._folder)

    def reply(self, reply: Reply) -> None:
        with contextlib.suppress(ConnectionError):
            self._channel.send(reply)

    def fork(self) -> bool:
        """True in the fork. Here it is false, once the fork has ended or parked."""
        passed = self._channel.passed_fds.pop() if self._channel.passed_fds else None
        random_state = getstate()
        _forking.append(True)
        pid = unpatched.os.fork()
        _forking.clear()
        if not pid:
            unpatched.os.setsid()
            self._channel.connection.close()
            setstate(random_state)  # A fork reseeds it, undoing a seed that the project has set.
            if passed is not None:
                set_inheritable(passed, False)
                self.passed_fd = passed
            return True
        self.reply({"pid": pid})
        if passed is None:
            self.reply({"exit": reaping.see_out(pid, self._fd, self._parked)})
        else:
            close(passed)
            self._parked.add(pid)
        return False
