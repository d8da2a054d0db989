"""The program of a grader process: it loads the tools and prepares the packet once, and then grades in turn.

Like `audit grade`, it never runs a submission's code itself: each gets confined workers of its own.
"""

from __future__ import annotations

import contextlib
import gc
import itertools
import os
import pickle
import queue
import signal
import sys
import tempfile
import threading
from pathlib import Path
from typing import IO

from auditor.classroom.batch.orders import Terms, encode, not_graded
from auditor.classroom.batch.own_code import audit_own_code
from auditor.classroom.grading.grader import grade_submission
from auditor.classroom.grading.prepared import PreparedTask, prepare
from auditor.core import as_audit_error, remove, signals_interrupt
from auditor.sandbox import hosting

# A cluster's worker outlives a batch that was killed, and its graders should not.
_IDLE_SECONDS = 600


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    terms: Terms = pickle.load(requests)
    roots: queue.SimpleQueue[Path] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, roots), daemon=True).start()
    prepared: PreparedTask | None = None
    for served in itertools.count():
        root = roots.get(timeout=_IDLE_SECONDS)
        try:
            if terms.packet is None:
                result = audit_own_code(root, terms)
            else:
                prepared = prepared or prepare(terms.packet, python=terms.python, sandbox=terms.sandbox)
                result = grade_submission(prepared, root, jobs=1)
        except Exception as error:
            result = not_graded(as_audit_error(error))
        replies.write(encode(result) + b"\n")
        replies.flush()
        if not served:  # The libraries are loaded now, and the collector need not look through them again.
            gc.collect()
            gc.freeze()


def _listen(requests: IO[bytes], roots: queue.SimpleQueue[Path]) -> None:
    """The pipe closes when the batch ends in any way, even by `kill -9`, and the grade under way then stops too."""
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            roots.put(pickle.load(requests))
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGTERM)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def main(scratch: str) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Nothing that a library prints may pass for a reply.
    tempfile.tempdir = scratch
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # The parent may have ignored it.
    with contextlib.suppress(KeyboardInterrupt, queue.Empty, BrokenPipeError, EOFError), signals_interrupt():
        try:
            with hosting():
                serve(sys.stdin.buffer, replies)
        finally:
            remove(Path(scratch))
    os._exit(0)  # An orderly exit would wait for the thread that is reading.


if __name__ == "__main__":
    main(sys.argv[1])
