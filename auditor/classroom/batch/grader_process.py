"""Long-lived processes that grade. One that crashes or hangs is replaced, and costs only its submission."""

from __future__ import annotations

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from auditor.classroom.batch.orders import Terms, encode, not_graded
from auditor.core import CannotAudit, remove
from auditor.sandbox import end_tree

# A process grows a little with each grade, so a new one takes over after so many.
GRADES_PER_PROCESS = 100

_ATTEMPTS = 2
_SECONDS_TO_TIDY = 5
_AGAIN = "Run the batch again. If it fails again, grade this submission alone with `audit grade`."


class GraderProcess:
    def __init__(self, terms: Terms, scratch: Path | None) -> None:
        self.is_overdue = False
        self.served = 0
        self._terms = terms
        self._scratch = Path(os.path.realpath(tempfile.mkdtemp(prefix="audit-grader-", dir=scratch)))
        self._lock = threading.Lock()
        # -P, since the current folder may be full of submissions.
        command = [sys.executable, "-P", "-m", "auditor.classroom.batch.serving", str(self._scratch)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
        self._unsent = pickle.dumps(terms)

    def grade(self, root: Path) -> bytes | None:
        """None where the process ended instead."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        self.is_overdue = False
        self.served += 1
        alarm = threading.Timer(self._terms.seconds, self._give_up)
        alarm.daemon = True
        alarm.start()
        try:
            requests.write(self._unsent + pickle.dumps(root))
            requests.flush()
            self._unsent = b""
            reply = replies.readline()
        except (OSError, ValueError):  # Its pipes are broken, or closed.
            return None
        finally:
            alarm.cancel()
            alarm.join()  # One that has just gone off must not be blamed on the next submission.
        return reply if reply.endswith(b"\n") else None

    def close(self) -> None:
        assert self._process.stdin and self._process.stdout
        with self._lock:
            with contextlib.suppress(OSError):
                self._process.stdin.close()
            try:
                self._process.wait(_SECONDS_TO_TIDY)
            except subprocess.TimeoutExpired:
                end_tree(self._process.pid)
                self._process.wait()
            self._process.stdout.close()
            if self._scratch.exists():
                remove(self._scratch)

    def _give_up(self) -> None:
        self.is_overdue = True
        self.close()


class GraderPool:
    """Starts a process for each thread that grades at the same time."""

    def __init__(self, terms: Terms, scratch: Path | None = None) -> None:
        self._terms = terms
        self._scratch = scratch
        self._lock = threading.Lock()
        self._all: set[GraderProcess] = set()
        self._free: list[GraderProcess] = []
        self._is_closed = False

    def grade(self, root: Path) -> bytes:
        for attempt in range(_ATTEMPTS):
            grader = self._take(may_be_used=attempt == 0)
            reply = grader.grade(root)
            if reply and grader.served < GRADES_PER_PROCESS:
                with self._lock:
                    self._free.append(grader)
                return reply
            grader.close()
            with self._lock:
                self._all.discard(grader)
            if reply:
                return reply
            if grader.is_overdue:
                cause = f"Grading it took more than {self._terms.seconds:g} seconds."
                return encode(not_graded(CannotAudit(cause, "Run the batch again with a longer --timeout.")))
        return encode(not_graded(CannotAudit(f"The process that graded it died, {_ATTEMPTS} times running.", _AGAIN)))

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            graders = list(self._all)
        for grader in graders:
            grader.close()

    def _take(self, *, may_be_used: bool) -> GraderProcess:
        with self._lock:
            if self._is_closed:
                raise CannotAudit("The batch was stopped.", _AGAIN)
            if self._free and may_be_used:
                return self._free.pop()
            self._all.add(grader := GraderProcess(self._terms, self._scratch))
            return grader
