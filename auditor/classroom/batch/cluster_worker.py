"""What runs on a Dask worker. It hands each submission to a grader process, just as a local batch does.

Arguments come as one pickle each, since Dask would search a list or a dataclass for its own keys and tasks.
"""

from __future__ import annotations

import os
import pickle
import tempfile
import threading
from pathlib import Path

from auditor.classroom.batch import fingerprints, parcel
from auditor.classroom.batch.grader_process import GraderPool
from auditor.classroom.batch.local import check_machine
from auditor.classroom.batch.orders import encode, not_graded
from auditor.core import AuditError, CannotAudit

_pools: dict[str, GraderPool] = {}  # by batch
_lock = threading.Lock()


def check(tool: str, terms: bytes) -> tuple[str, str, str]:
    """The fingerprint of this worker's interpreter, or else the cause and the remedy of its being unfit."""
    try:
        _require_tool(tool)
        return check_machine(pickle.loads(terms), [Path(tempfile.gettempdir())]), "", ""
    except AuditError as error:
        return "", error.cause, error.remedy


def grade(batch: str, tool: str, terms: bytes, project: bytes) -> bytes:
    try:
        _require_tool(tool)  # A worker may have joined since the check.
    except AuditError as error:
        return encode(not_graded(error))
    with _lock:
        if batch not in _pools:
            _pools[batch] = GraderPool(pickle.loads(terms))
        pool = _pools[batch]
    with tempfile.TemporaryDirectory(prefix="audit-parcel-") as folder:
        root = Path(os.path.realpath(folder), "submission")
        parcel.unpack(pickle.loads(project), root)
        return pool.grade(root)


def release(batch: str) -> None:
    with _lock:
        pool = _pools.pop(batch, None)
    if pool:
        pool.close()


def _require_tool(tool: str) -> None:
    if tool != fingerprints.of_tool():
        raise CannotAudit(
            "The worker has another version of audit, which could grade differently.",
            "Install the same version everywhere, and restart the workers.",
        )
