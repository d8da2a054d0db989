"""The plain data that passes between the controller and a worker.

Requests and replies travel as JSON lines on a socket. What happens in a run goes to an events file, also as JSON
lines: a bare number says that the test at that position has started, and an object has a `kind`.
"""

from __future__ import annotations

import json
import socket
from typing import Any, Literal, TypedDict

# How far pytest has come: not started, about to load conftest files, about to collect, about to run tests.
Stage = Literal["start", "conftest", "collection", "collected"]
Lines = tuple[int, int]

# Coverage contexts that are no test; a test's context is its index.
BEFORE_TESTS = "before"
AFTER_TESTS = "after"
# Two parts of the time before the tests, each followed by a relative path.
BUILDING = "building "  # a source file works out its tables
COLLECTING = "collecting "  # a test file that no other names is collected
CONTEXT_VARIABLE = "_AUDIT_CONTEXT"  # tells a child process which test started it


def is_before_tests(context: str) -> bool:
    return not context.isdigit() and context != AFTER_TESTS


class Setup(TypedDict):
    """Fixed for the life of a worker. Paths are absolute unless said otherwise."""

    root: str
    original_root: str
    sources: list[str]  # relative
    test_files: list[str]  # relative
    import_roots: list[str]  # relative
    pytest_args: list[str]
    events: str
    temp: str
    coverage_package: str
    memory_limit: int
    file_size_limit: int
    record_calls: bool  # the events that end a run say which source functions it entered
    watch_random: bool
    lone_test_files: list[str]  # those that no other file names
    honour_pragmas: bool


class Edit(TypedDict):
    """A mutant: `text` replaces the characters from `start` to `end` of the file's text."""

    file: str
    start: int
    end: int
    text: str


class Vetting(TypedDict, total=False):
    """What compiling a mutant showed."""

    state: Literal["ok", "same", "invalid"]
    reach: Lines  # the mutant can matter only to a run that executes one of these lines
    needs_import: bool  # it changes more than what those lines do, so the file must be imported afresh
    constant: int  # it only changes the literal that the statement on this line binds to a name
    binds: str  # it lies in a statement of a module or a class that assigns to this name
    table: tuple[str, ...]  # it only changes how the module works out these names from literals
    default: tuple[int, int, int]  # it only changes a literal default: its function's line, and those of the body
    may_redo: bool  # it lies in a module-level call or decorator, which may be run again


class TestKey(TypedDict):
    """A test's id can differ from process to process; its function and its place among that function's cases do not."""

    id: str
    group: str
    nth: int
    arguments: str  # a digest of its parameters


class Trial(TypedDict):
    """One mutant of a series."""

    edit: Edit
    homes: list[tuple[str, str]]  # as in a job
    table: dict[str, list[tuple[str, str]]]  # as in a job
    last: str  # those of `tests` to try after all others
    tests: str  # those that could notice it, as a hexadecimal number with a bit for each
    after: int  # the prerequisites up to this test must have run
    guesses: list[int]


class SeriesOrder(TypedDict):
    trials: list[Trial]
    tests: list[tuple[int, float]]  # in the order in which to try them, each with the seconds that it may take
    prerequisites: list[int]  # in the suite's order; each runs once, without any mutant
    every: bool  # go on after a mutant's first killer


class Job(TypedDict, total=False):
    """One run of pytest, or, with `park`, the first part of many."""

    park: Stage  # go this far, then fork for each later job
    preload: dict[str, Any]  # standard modules and regular expressions to have ready when parking
    known: list[TestKey]  # the baseline's collection, to which `tests` refers
    ignore: list[str]  # collectors that fail, by id
    skip_ids: list[str]  # tests that earn no credit
    skip_places: list[tuple[str, int]]  # the same, for those whose id is not stable
    hooked: list[str]  # groups that pass only under pytest's whole protocol
    tidy: bool  # tear fixtures down after a failure, since they hold something outside the private copy

    report: bool  # run everything and describe each outcome; otherwise stop at the first failure
    trace: bool  # record what each test executes and leaves behind
    quick: bool  # with `report`: call simple tests directly, so that a failure may be for want of pytest's hooks
    probes: dict[str, dict[str, Any]]  # modules of `probes`, each with its options
    take_over: tuple[str, dict[str, Any]]  # a probe, with its options, that runs the collected tests in its own way
    keep_going: bool  # name each test that fails, and go on
    tests: list[int]  # run only these, in this order
    names: list[str]  # where there are any, collect no file or folder of another name
    lean: bool  # leave out hooks that cannot change an outcome
    series: SeriesOrder  # try all these mutants, in place of running the tests once
    swap: Edit  # put this mutant into the functions that are already imported
    homes: list[tuple[str, str]]  # for a constant, the modules and names that hold it
    table: dict[str, list[tuple[str, str]]]  # the same for each name of a table
    redo: bool  # run the statement around the mutant again, and say which lines the mutant can then matter to
    callers: str  # say which tests call each function of this source file
    seed: int  # before each test, seed the `random` module from this and the test's id
    steps: list[int]  # for each test to run, the loop steps that it may take
    watch: list[int]  # say whether tests other than these changed shared state
    watch_own: list[int]  # but these may change what only their own file can reach


class Channel:
    """JSON lines over a Unix socket; a message can carry another socket along."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.passed_fds: list[int] = []
        self._buffer = b""

    @property
    def has_buffered(self) -> bool:
        return b"\n" in self._buffer

    def send(self, message: object, fd: int | None = None) -> None:
        data = json.dumps(message).encode() + b"\n"
        if fd is not None:
            data = data[socket.send_fds(self.connection, [data], [fd]) :]
        if data:
            self.connection.sendall(data)

    def receive(self) -> Any:
        """Raises EOFError once the other side has gone, and TimeoutError where the socket has a timeout."""
        while b"\n" not in self._buffer:
            try:
                data, fds, _, _ = socket.recv_fds(self.connection, 1 << 16, 1)
            except ConnectionError:
                raise EOFError from None
            if not data:
                raise EOFError
            self._buffer += data
            self.passed_fds += fds
        line, _, self._buffer = self._buffer.partition(b"\n")
        return json.loads(line)
