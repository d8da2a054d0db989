"""Trying each means of confinement in a fork. Prints, for each, why it does not work, or else nothing."""

from __future__ import annotations

import _socket
import marshal
import os
import select
import sys

from . import listener, namespaces
from .kernel import LANDLOCK_RESTRICT_SELF, NUMBERS, PR_SET_NO_NEW_PRIVS, call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_PATH = "/dev/null/probe"
_PATIENCE = 10


def start(steps: str, ruleset: str) -> None:
    trials: dict[str, Callable[[], object]] = {
        "landlock": lambda: _restrict(int(ruleset)),
        "filter": lambda: listener.install(bytes.fromhex(steps), None),
        "supervisor": lambda: _supervise(bytes.fromhex(steps)),
        "namespaces": namespaces.enter_own_network,
        "borrowing": lambda: call("syscall", NUMBERS["pidfd_getfd"], os.pidfd_open(os.getpid()), 0, 0),
    }
    pipes = {name: _in_a_fork(trial) for name, trial in trials.items()}
    troubles = {name: os.read(pipe, 4096).decode() or "it ended its process" for name, pipe in pipes.items()}
    sys.stdout.buffer.write(marshal.dumps({name: trouble.strip() for name, trouble in troubles.items()}))


def _in_a_fork(trial: Callable[[], object]) -> int:
    reading, writing = os.pipe()
    if not os.fork():
        try:
            os.close(1)
            os.close(os.pidfd_open(os.getpid()))  # No keeper works without it.
            trial()
            os.write(writing, b" ")
        except Exception as error:
            os.write(writing, str(getattr(error, "strerror", None) or error).encode())
        finally:
            os._exit(0)
    os.close(writing)
    return reading


def _restrict(ruleset: int) -> None:
    call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    call("syscall", LANDLOCK_RESTRICT_SELF, ruleset, 0)


def _supervise(steps: bytes) -> None:
    ours, theirs = _socket.socketpair()

    def ask() -> None:
        listener.install(steps, theirs)
        os.mkdir(_PATH, dir_fd=0)

    outcome = _in_a_fork(ask)
    theirs.close()
    if (calls := listener.accept(ours)) is None or not select.select([calls], [], [], _PATIENCE)[0]:
        raise OSError(os.read(outcome, 4096).decode())
    request = listener.Request(calls)
    if request.text(request.arguments[1]) != _PATH:
        raise OSError("/proc shows other processes")
    request.give(0, 0)
    request.answer(0)
    if trouble := os.read(outcome, 4096).strip():
        raise OSError(trouble.decode())
