"""Grading on an existing Dask cluster. This is the only module that knows Dask."""

from __future__ import annotations

import contextlib
import logging
import pickle
import time
import uuid
import warnings
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from auditor.classroom.batch import cluster_worker, fingerprints, parcel
from auditor.classroom.batch.orders import Terms, encode, not_graded
from auditor.core import CannotAudit, InputError

CONNECT_SECONDS = 15.0
SECONDS_WITHOUT_WORKERS = 120.0

_RESUME = "The same command goes on where this one stopped."
_INSTALL = "Install the same version of audit, with its extra `cluster`, for the scheduler and every worker."


class ClusterGraders:
    def __init__(self, client: Any, terms: Terms) -> None:
        self._client = client
        self._batch = uuid.uuid4().hex
        self._terms = pickle.dumps(terms)
        self._tasks: dict[str, Any] = {}  # Dask forgets a task once nobody holds its future.
        self._last_staffed = time.monotonic()
        while not self.capacity():
            time.sleep(0.2)
        self.environment = self._check_workers()

    def capacity(self) -> int:
        try:
            threads: int = sum(self._client.nthreads().values())
        except Exception as error:  # Dask has no one class for a connection that is lost.
            raise CannotAudit(f"The scheduler no longer answers: {error}", _RESUME) from error
        if threads:
            self._last_staffed = time.monotonic()
        elif time.monotonic() - self._last_staffed > SECONDS_WITHOUT_WORKERS:
            raise CannotAudit(
                f"The cluster has had no workers for {SECONDS_WITHOUT_WORKERS:g} seconds.",
                f"Start some with `dask worker ADDRESS`. {_RESUME}",
            )
        return 2 * threads

    def submit(self, root: Path) -> Future[bytes]:
        """The files travel inside the task, so the scheduler can give it to another worker when one dies."""
        arguments = self._batch, fingerprints.of_tool(), self._terms, pickle.dumps(parcel.pack(root))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            task = self._client.submit(cluster_worker.grade, *arguments, key=f"audit-{uuid.uuid4().hex}")
        self._tasks[task.key] = task
        reply: Future[bytes] = Future()
        task.add_done_callback(lambda task: self._collect(task, reply))
        return reply

    def release(self) -> None:
        with contextlib.suppress(Exception):  # The cluster may be gone, and idle graders end by themselves.
            self._client.cancel(list(self._tasks.values()))
            self._client.run(cluster_worker.release, self._batch, on_error="ignore")

    def _collect(self, task: Any, reply: Future[bytes]) -> None:
        try:
            reply.set_result(task.result())
        except BaseException as error:  # A cancelled task raises no `Exception`.
            failure = CannotAudit(f"The cluster did not grade it: {type(error).__name__}: {error}", _RESUME)
            reply.set_result(encode(not_graded(failure)))
        finally:
            self._tasks.pop(task.key, None)

    def _check_workers(self) -> str:
        try:
            answers = self._client.run(cluster_worker.check, fingerprints.of_tool(), self._terms)
        except Exception as error:
            raise CannotAudit(f"The workers cannot run audit: {type(error).__name__}: {error}", _INSTALL) from error
        for address, (_, cause, remedy) in answers.items():
            if cause:
                raise CannotAudit(f"{address} cannot grade. {cause}", remedy)
        return " ".join(sorted({environment for environment, _, _ in answers.values()}))


@contextlib.contextmanager
def cluster_graders(terms: Terms, address: str) -> Iterator[ClusterGraders]:
    with contextlib.closing(_connect(address)) as client:
        graders = ClusterGraders(client, terms)
        try:
            yield graders
        finally:
            graders.release()


def _connect(address: str) -> Any:
    if not address.strip():  # Dask would start a cluster of its own.
        raise InputError("--cluster is empty.", "Give the address of a scheduler, such as tcp://HOST:8786.")
    try:
        import distributed
    except ImportError:
        raise CannotAudit("--cluster needs Dask, which is not installed.", "Install audit's extra `cluster`.") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # It logs tracebacks for what it also raises.
    connect: Any = distributed.Client
    try:
        return connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(f"--cluster {address} is no address: {error}", "Write it as tcp://HOST:PORT.") from None
    except (OSError, RuntimeError) as error:
        raise CannotAudit(
            f"Cannot reach a Dask scheduler at {address}: {error}", "Start one with `dask scheduler`."
        ) from error
