"""Noticing what a test does outside memory: files, child processes, ports, and reading the source as text."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
from collections.abc import Callable
from types import FrameType, FunctionType
from typing import Any

from .paths import absolute, is_within, source_finder
from .protocol import Setup

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_PATH_EVENTS = {
    "os.mkdir": (0,),
    "os.remove": (0,),
    "os.rmdir": (0,),
    "os.rename": (0, 1),
    "os.link": (1,),
    "os.symlink": (1,),
    "os.chmod": (0,),
    "os.truncate": (0,),
    "shutil.rmtree": (0,),
    "sqlite3.connect": (0,),
}
_SPAWN_EVENTS = {"subprocess.Popen", "os.system", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.exec"}
_LISTING_EVENTS = {"os.listdir", "os.scandir"}
_ATTRIBUTE_EVENTS = {"object.__getattr__", "object.__setattr__", "object.__delattr__"}
_DEFAULTS = ("__defaults__", "__kwdefaults__")
_WATCHED = {*_LISTING_EVENTS, "open", "exec", "socket.bind", "socket.connect"}
_WATCHED |= {*_PATH_EVENTS, *_SPAWN_EVENTS}
# These open a file on behalf of their caller.
_GO_BETWEENS = {"linecache", "tokenize", "inspect", "pathlib", "codecs", "io", "_io", "os", "pkgutil"}
# These read source in order to run it or to quote it, and no outcome depends on the text as such.
_RUNNERS = {"importlib", "_frozen_importlib", "_frozen_importlib_external", "runpy", "doctest", "warnings"}
_RUNNERS |= {"_py_warnings", "zipimport", "traceback", "_pytest", "coverage", "hypothesis", __name__.split(".")[0]}
# These start programs such as ldconfig and uname, which run nothing of the project.
_SYSTEM_ENQUIRERS = {"ctypes.util", "platform", "uuid"}
_stat, _getcwd = os.stat, os.getcwd


class Effects:
    """Listens from the moment that it is made, for the life of the process."""

    def __init__(self, setup: Setup) -> None:
        self.spawned = False  # It started a process that we cannot hope to measure.
        self.children = 0  # These, started by subprocess without a shell, may each report their coverage.
        self.reached_outside = False  # It used something that parallel runs would share.
        self.uses_network = False
        self.read_files: set[str] = set()  # outside the private folders
        self.read_sources: set[str] = set()
        self.ran_source = False  # It imported or executed a source file.
        self.on_defaults_used: Callable[[str, int], object] | None = None  # with the function's file and line
        self._private = (setup["root"], setup["temp"], os.path.dirname(setup["events"]))
        self._scratch = os.path.commonpath(self._private)
        self._test_folders = os.path.join(setup["temp"], "pytest")
        self._sources = {absolute(setup, path): path for path in setup["sources"]}
        self._source_of = source_finder(setup)
        self._touched: dict[str, object] = {}
        self._listing: dict[str, object] = {}
        sys.addaudithook(self._hear)
        with contextlib.suppress(ImportError):
            self._hear_multiprocessing()

    def changed_files(self, *, in_test_folders: bool = False) -> bool:
        """Whether anything written since the last call is still there. `tmp_path` folders count only on request."""
        touched, self._touched = self._touched, {}
        return any(
            _signature(path) != before
            for path, before in touched.items()
            if in_test_folders or not is_within(path, self._test_folders)
        )

    def changed_tree(self) -> bool:
        """Whether the copy differs from the last call. Only looking can show what a child process wrote."""
        listing = {}
        for folder, folders, names in os.walk(self._private[0]):
            folders[:] = [name for name in folders if name != "__pycache__"]
            listing.update({path: _signature(path) for path in (os.path.join(folder, name) for name in names)})
        before, self._listing = self._listing, listing
        return listing != before

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _WATCHED:
            if event in _ATTRIBUTE_EVENTS and self.on_defaults_used and arguments[1] in _DEFAULTS:
                self._note_defaults(arguments[0], sys._getframe(1))
            return
        if event == "open":
            if arguments[2] & _WRITING:
                self._touch(arguments[0])
            elif (path := _resolved(arguments[0])) not in self._sources:
                self._note_read(path)
            elif _is_read_as_text(sys._getframe().f_back):
                self.read_sources.add(self._sources[path])
        elif event == "exec":
            self.ran_source |= bool(self._source_of(getattr(arguments[0], "co_filename", "")))
        elif event in _LISTING_EVENTS:
            if not str(sys._getframe(1).f_globals.get("__name__")).startswith(("importlib", "_frozen", "_pytest")):
                self._note_read(_resolved(arguments[0]))
        elif event in _SPAWN_EVENTS and _asks_about_the_system(sys._getframe(1)):
            return
        elif event == "subprocess.Popen" and not os.fsdecode(arguments[0] or "sh").endswith("sh"):
            self.children += 1
        elif event in _SPAWN_EVENTS:
            self.spawned |= event != "os.posix_spawn" or sys._getframe(1).f_globals.get("__name__") != "subprocess"
        elif event == "socket.bind":
            address = arguments[1]
            self.reached_outside |= isinstance(address, tuple) and len(address) > 1 and bool(address[1])
        elif event == "socket.connect":
            host = arguments[1][0] if isinstance(arguments[1], tuple) else "localhost"
            self.uses_network |= host not in ("localhost", "127.0.0.1", "::1")
            self._touched[os.devnull] = "a server may remember"
        else:
            for position in _PATH_EVENTS[event]:
                self._touch(arguments[position])

    def _note_defaults(self, function: Any, frame: FrameType) -> None:
        if type(function) is not FunctionType:
            return
        code = function.__code__
        is_ours = str(frame.f_globals.get("__name__")).startswith(f"{__package__}.")
        if self.on_defaults_used and not is_ours and (path := self._source_of(code.co_filename)):
            self.on_defaults_used(path, code.co_firstlineno)

    def _note_read(self, path: str) -> None:
        is_volatile = not path or path.endswith(".pyc") or path.startswith(("/dev/", "/proc/", "/sys/"))
        if not is_volatile and not is_within(path, self._scratch):
            self.read_files.add(path)

    def _touch(self, target: object) -> None:
        path = _resolved(target)
        if not path or path in self._touched or path.startswith(("/dev/", "/proc/")) or path.endswith(":memory:"):
            return
        if "__pycache__" in path or ".pyc" in os.path.basename(path) or f"{os.sep}.hypothesis" in path:
            return
        if sys.pycache_prefix and is_within(path, sys.pycache_prefix):
            return
        self._touched[path] = _signature(path)
        if not any(is_within(path, folder) for folder in self._private) and not os.path.isdir(path):
            self.reached_outside = True

    def _hear_multiprocessing(self) -> None:
        """It starts its interpreters without an audit event."""
        import _posixsubprocess

        fork_exec = _posixsubprocess.fork_exec

        def noted(*arguments: Any) -> int:
            self.spawned |= not _asks_about_the_system(sys._getframe(1))
            return fork_exec(*arguments)

        _posixsubprocess.fork_exec = noted


def on_new_thread(listener: Callable[[], object]) -> None:
    """Not every Python raises an audit event for it."""

    def first_call(*_details: object) -> None:
        sys.setprofile(None)
        listener()

    threading.setprofile(first_call)


def _resolved(target: object) -> str:
    if not isinstance(target, str | bytes | os.PathLike):
        return ""
    try:
        path = os.fsdecode(target)
        return os.path.normpath(path if os.path.isabs(path) else os.path.join(_getcwd(), path))
    except (OSError, TypeError):
        return ""


def _signature(path: str) -> object:
    try:
        status = _stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mode if os.path.isdir(path) else (status.st_mode, status.st_size, status.st_mtime_ns)


def _asks_about_the_system(frame: FrameType | None) -> bool:
    while frame and str(frame.f_globals.get("__name__")).split(".")[0] in ("subprocess", "os", __package__):
        frame = frame.f_back
    return frame is not None and frame.f_globals.get("__name__") in _SYSTEM_ENQUIRERS


def _is_read_as_text(frame: FrameType | None) -> bool:
    while frame:
        package = str(frame.f_globals.get("__name__", "")).split(".")[0]
        if package not in _GO_BETWEENS:
            return package not in _RUNNERS
        frame = frame.f_back
    return False  # Python itself opens the script that it is to run.
