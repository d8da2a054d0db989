"""Grading on the cores of this machine."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from auditor.classroom.batch import fingerprints
from auditor.classroom.batch.grader_process import GraderPool
from auditor.classroom.batch.orders import Terms
from auditor.classroom.grading.prepared import prepare
from auditor.core import InputError
from auditor.project import choose_interpreter
from auditor.sandbox import Sandbox, is_within, layout_of, needed_by, real_paths


class LocalGraders:
    def __init__(self, pool: GraderPool, threads: ThreadPoolExecutor, jobs: int, environment: str) -> None:
        self.environment = environment
        self._pool = pool
        self._threads = threads
        self._jobs = jobs

    def capacity(self) -> int:
        return self._jobs + 1  # One waits its turn, so that no core does.

    def submit(self, root: Path) -> Future[bytes]:
        return self._threads.submit(self._pool.grade, root)


@contextlib.contextmanager
def local_graders(terms: Terms, jobs: int, scratch: Path, private: Sequence[Path]) -> Iterator[LocalGraders]:
    environment = check_machine(terms, private)
    pool = GraderPool(terms, scratch)
    with ThreadPoolExecutor(jobs, "audit-batch") as threads, contextlib.closing(pool):
        yield LocalGraders(pool, threads, jobs, environment)


def check_machine(terms: Terms, private: Sequence[Path] = ()) -> str:
    """The interpreter's fingerprint. Raises for what would stop every grade, or let submissions read `private`."""
    if terms.packet:
        python = prepare(terms.packet, python=terms.python, sandbox=terms.sandbox).python
    else:
        python, _ = choose_interpreter(Path(), terms.python, None, sandbox=True)
    if terms.sandbox:
        Sandbox(python)
        readable = needed_by(python, layout_of(python))
        for path in real_paths(private):
            if folder := next((folder for folder in readable if is_within(path, folder)), None):
                raise InputError(f"{path} lies in {folder}, which every submission can read.", "Move it elsewhere.")
    return fingerprints.of_interpreter(python)
