"""Doing each of many pieces of work in a fork of its own, so that a crash or a hang loses only that piece."""

from __future__ import annotations

import contextlib
import marshal
import os
import select
import signal
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, NoReturn, TypeVar

T = TypeVar("T")

_LENGTH = 8  # bytes
_exit = os._exit
_pipes: list[int] = []  # in a fork, the one to its parent


class Fault(Exception):
    """The work raised an exception, whose traceback this holds."""


class _Replied(BaseException):
    pass


@dataclass
class _Child(Generic[T]):
    item: T
    pid: int
    deadline: float
    data: bytearray = field(default_factory=bytearray)  # a length, and then that much

    @property
    def is_complete(self) -> bool:
        return len(self.data) >= _LENGTH + int.from_bytes(self.data[:_LENGTH], "big")


def in_forks(
    work: Callable[[T], Any],
    items: Iterable[T],
    at_once: int,
    seconds: float,
    pulse: Callable[[], object] = lambda: None,
) -> Iterator[tuple[T, Any]]:
    """Each item, once done, with the plain data that `work` returned: a Fault if it raised, None if it died or hung."""
    if not hasattr(os, "fork"):
        yield from ((item, _in_this_process(work, item)) for item in items)
        return
    waiting = list(items)[::-1]
    running: dict[int, _Child[T]] = {}
    while waiting or running:
        while waiting and len(running) < at_once:
            item, (reading, writing) = waiting.pop(), os.pipe()
            if not (pid := os.fork()):
                _serve(work, item, writing)
            os.close(writing)
            running[reading] = _Child(item, pid, time.monotonic() + seconds)
        pulse()
        ready = select.select(list(running), [], [], 0.5)[0]
        for pipe, child in list(running.items()):
            chunk = os.read(pipe, 1 << 16) if pipe in ready else None
            child.data += chunk or b""
            if chunk == b"" or child.is_complete or time.monotonic() > child.deadline:
                del running[pipe]
                os.close(pipe)
                yield child.item, _end(child)


def reply(result: object) -> NoReturn:
    """Ends a fork from deep inside its work, as if that had returned `result`."""
    if not _pipes:
        raise _Replied(result)
    _send({"result": result})


def _in_this_process(work: Callable[[T], Any], item: T) -> Any:
    """Without `fork`, a crash or a hang loses the whole run, which the controller notices."""
    try:
        return work(item)
    except _Replied as replied:
        return replied.args[0]
    except Exception:
        return Fault(traceback.format_exc())


def _serve(work: Callable[[T], Any], item: T, pipe: int) -> NoReturn:
    _pipes.append(pipe)
    try:
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        reply(work(item))
    except Exception:
        _send({"fault": traceback.format_exc()})
    finally:
        _exit(0)


def _send(message: dict[str, Any]) -> NoReturn:
    try:
        data = marshal.dumps(message)
        with open(_pipes[-1], "wb") as channel:
            channel.write(len(data).to_bytes(_LENGTH, "big") + data)
    finally:
        _exit(0)


def _end(child: _Child[T]) -> Any:
    with contextlib.suppress(ProcessLookupError, ChildProcessError):
        os.kill(child.pid, signal.SIGKILL)
        os.waitpid(child.pid, 0)
    message = marshal.loads(child.data[_LENGTH:]) if child.is_complete else {}
    return Fault(message["fault"]) if "fault" in message else message.get("result")
