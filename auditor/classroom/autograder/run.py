"""Grading inside Gradescope, which starts us as root, often on a kernel that cannot confine.

Root reads the packet and writes the results. A child without privileges does the grading, so that even unconfined
tests can open neither.
"""

from __future__ import annotations

import multiprocessing
import os
import pwd
import shutil
import sys
import tempfile
import time
from multiprocessing.connection import Connection
from pathlib import Path

import msgspec

from auditor.classroom.autograder.budget import Shares, container_memory, seconds_to_grade, share_out
from auditor.classroom.grading.grader import grade_submission
from auditor.classroom.grading.prepared import PreparedTask, prepare
from auditor.classroom.grading.redaction import candidate_view
from auditor.classroom.packets.load import load_packet
from auditor.core import AuditError, CannotAudit, as_audit_error, printable, write_atomically
from auditor.execution import limit_memory
from auditor.project import usable_cores
from auditor.reporting import Screen, render_report, render_summary
from auditor.results import Failure, Result
from auditor.sandbox import end_tree, unavailable
from auditor.version import __version__

USER = "nobody"

_OUT_OF_MEMORY = ("MemoryError", "GiB of memory", "can't start new thread")


def main(root: Path) -> None:
    try:
        result = _grade(root)
    except Exception as error:
        result = _not_graded(error)
    write_atomically(root / "results" / "results.json", render_report("gradescope", candidate_view(result)))
    # Only staff see this.
    sys.stdout.write(render_summary(result, Screen(), show=None))


def _grade(root: Path) -> Result:
    began, seconds = time.monotonic(), seconds_to_grade(root / "source")
    shares = share_out(container_memory(), usable_cores())
    print(f"Limits: {seconds:g} seconds, {shares.jobs} at once, {shares.memory // 1024**2} MB a run.", flush=True)
    if reason := unavailable():
        print(f"Grading without confinement. {reason}", flush=True)
    prepared = prepare(load_packet(root / "source" / "packet"), sandbox=reason is None)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        shutil.copytree(root / "submission", home / "submission", symlinks=True)
        processes = multiprocessing.get_context("fork")
        reader, writer = processes.Pipe(duplex=False)
        child = processes.Process(target=_grade_unprivileged, args=(prepared, home, shares, writer))
        child.start()
        writer.close()
        try:
            if not reader.poll(max(0, began + seconds - time.monotonic())):
                raise CannotAudit(
                    f"Grading did not finish in {seconds:g} seconds.",
                    "Give the autograder more CPU, or raise its timeout and export it again with --minutes.",
                )
            # JSON, since root must not unpickle what comes from the candidate's side.
            return msgspec.json.decode(reader.recv_bytes(), type=Result)
        except EOFError:
            raise CannotAudit("The grading process was ended.", "Give the autograder more memory.") from None
        finally:
            if child.pid and child.is_alive():
                end_tree(child.pid)


def _grade_unprivileged(prepared: PreparedTask, home: Path, shares: Shares, writer: Connection) -> None:
    try:
        _drop_privileges(home)
        is_tight = limit_memory(shares.memory)
        result = grade_submission(prepared, home / "submission", jobs=shares.jobs)
        if is_tight and _lacked_memory(result):
            raise CannotAudit(
                f"The tests or the solution need more than the {shares.memory // 1024**2} MB that a run has here.",
                "Look for something that grows without end, or give the autograder more memory.",
            )
        encoded = msgspec.json.encode(result)
    except Exception as error:
        if isinstance(error.__cause__, AuditError):  # It is withheld from the student. Only staff see this.
            print(printable(str(error.__cause__)), flush=True)
        encoded = msgspec.json.encode(_not_graded(error))
    writer.send_bytes(encoded)


def _lacked_memory(result: Result) -> bool:
    """Without a planted bug. Elsewhere there would have been more, so it may not cost the grade."""
    messages = [case.message for case in result.cases if case.outcome == "failed"]
    messages += [f"{each.message} {each.evidence}" for each in result.findings if each.severity == "error"]
    return any(sign in message for message in messages for sign in _OUT_OF_MEMORY)


def _drop_privileges(home: Path) -> None:
    if os.geteuid() == 0:
        user = pwd.getpwnam(USER)
        for path in (home, *home.rglob("*")):
            os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)
        os.setgroups([])
        os.setgid(user.pw_gid)
        os.setuid(user.pw_uid)
    os.chdir(home)
    os.environ["HOME"] = str(home)


def _not_graded(unexpected: Exception) -> Result:
    error = as_audit_error(unexpected)
    return Result(tool_version=__version__, command="grade", verdict="error", error=Failure(error.cause, error.remedy))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
