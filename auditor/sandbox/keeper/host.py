"""Loading a program once, and forking confined copies of it.

It is not confined itself, so it never reads or runs anything but the interpreter's libraries and the program, whose
`load_ahead` does the loading and whose `start` takes a copy's arguments. It ends when its socket closes.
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

from . import supervisor as supervisor  # loaded here once, for every keeper
from .main import main

_LONGEST_REQUEST = 1 << 17
_MOST_FDS = 16


def start(fd: str, program_path: str) -> None:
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
            _become_keeper(request, fds, program["start"])
        for each in fds:
            os.close(each)
        connection.send(marshal.dumps(pid))
        del data, request  # The next copy need not find it.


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


def _become_keeper(request: dict[str, Any], fds: list[int], program: Any) -> NoReturn:
    try:
        os.setsid()
        _renumber(fds, request["fds"])
        os.environ.clear()
        os.environ.update(request["environment"])
        main(request["plan"], request["arguments"], program)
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
