"""The script that loads a program once and forks confined copies of it: `python host.py FD PROGRAM`.

It is not confined itself, so it never reads or runs anything but the interpreter's libraries and PROGRAM, whose
`load_ahead` does the loading and whose `start` takes a copy's arguments. It ends when the socket FD closes.
"""

from __future__ import annotations

import fcntl
import gc
import marshal
import os
import runpy
import socket
import sys
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

assert sys.platform == "linux"

_LONGEST_REQUEST = 1 << 17
_MOST_FDS = 16


def main(fd: str, program_path: str, is_protected: str = "") -> None:
    launcher = runpy.run_path(os.path.join(os.path.dirname(__file__), "launcher.py"))
    if not is_protected and _succeeds_in_a_fork(launcher["protect_interpreter"]):
        launcher["protect_interpreter"]()
        os.execv(sys.executable, [sys.executable, __file__, fd, program_path, "protected"])
    connection = socket.socket(fileno=int(fd))
    program = runpy.run_path(program_path)
    is_loaded = False
    while True:
        data, fds, _, _ = socket.recv_fds(connection, _LONGEST_REQUEST, _MOST_FDS)
        if not data:
            os._exit(0)
        request = marshal.loads(data)
        if not is_loaded:
            _load(program["load_ahead"], request["libraries"])
            is_loaded = True
        for ended in request["released"]:
            os.waitpid(ended, 0)
        if not (pid := os.fork()):
            connection.close()
            _become_keeper(request, fds, launcher["main"], program["start"])
        for each in fds:
            os.close(each)
        connection.send(marshal.dumps(pid))
        del data, request  # The next copy need not find it.


def _succeeds_in_a_fork(work: Callable[[], object]) -> bool:
    """Some systems refuse user namespaces only half-way in. No worker has mounts of its own there either."""
    if not (pid := os.fork()):
        try:
            work()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0


def _load(load_ahead: Callable[[], object], readable: list[str]) -> None:
    """Only from folders that a copy could read itself, or it would see more than a new interpreter does."""
    whole_path = sys.path[:]
    folders = tuple(folder + os.sep for folder in readable)
    sys.path[:] = [entry for entry in whole_path if (os.path.realpath(entry) + os.sep).startswith(folders)]
    for entry in set(whole_path).difference(sys.path):
        sys.path_importer_cache.pop(entry, None)
    load_ahead()
    sys.path[:] = whole_path
    gc.freeze()


def _become_keeper(request: dict[str, Any], fds: list[int], confine: Any, start: Any) -> NoReturn:
    try:
        os.setsid()
        _renumber(fds, request["fds"])
        os.environ.clear()
        os.environ.update(request["environment"])
        confine(request["plan"], request["arguments"], start)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _renumber(fds: list[int], numbers: list[int]) -> None:
    out_of_the_way = [fcntl.fcntl(fd, fcntl.F_DUPFD, max(*numbers, *fds) + 1) for fd in fds]
    for fd in fds:
        os.close(fd)
    for fd, number in zip(out_of_the_way, numbers, strict=True):
        os.dup2(fd, number)
        os.close(fd)


if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]
    main(*sys.argv[1:])
