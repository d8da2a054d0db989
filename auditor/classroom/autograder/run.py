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
from multiprocessing.connection import Connection
from pathlib import Path

import msgspec

from auditor.classroom.grading.grader import grade_submission
from auditor.classroom.grading.prepared import PreparedTask, prepare
from auditor.classroom.grading.redaction import candidate_view
from auditor.classroom.packets.load import load_packet
from auditor.core import CannotAudit, as_audit_error, write_atomically
from auditor.reporting import Screen, render_report, render_summary
from auditor.results import Failure, Result
from auditor.sandbox import end_tree, unavailable
from auditor.version import __version__

MAX_JOBS = 2  # a container sees the host's cores, but has 768 MB by default
SECONDS = 540  # Gradescope's default is 600, and it then discards the results
USER = "nobody"


def main(root: Path) -> None:
    try:
        result = _grade(root)
    except Exception as error:
        result = _not_graded(error)
    write_atomically(root / "results" / "results.json", render_report("gradescope", candidate_view(result)))
    # Only staff see this.
    sys.stdout.write(render_summary(result, Screen(), show=None))


def _grade(root: Path) -> Result:
    if reason := unavailable():
        print(f"Grading without confinement. {reason}", flush=True)
    prepared = prepare(load_packet(root / "source" / "packet"), sandbox=reason is None)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        shutil.copytree(root / "submission", home / "submission", symlinks=True)
        processes = multiprocessing.get_context("fork")
        reader, writer = processes.Pipe(duplex=False)
        child = processes.Process(target=_grade_unprivileged, args=(prepared, home, writer))
        child.start()
        writer.close()
        try:
            if not reader.poll(SECONDS):
                raise CannotAudit(f"Grading did not finish in {SECONDS} seconds.", "Give the autograder more CPU.")
            # JSON, since root must not unpickle what comes from the candidate's side.
            return msgspec.json.decode(reader.recv_bytes(), type=Result)
        except EOFError:
            raise CannotAudit("The grading process was ended.", "Give the autograder more memory.") from None
        finally:
            if child.pid and child.is_alive():
                end_tree(child.pid)


def _grade_unprivileged(prepared: PreparedTask, home: Path, writer: Connection) -> None:
    try:
        _drop_privileges(home)
        result = grade_submission(prepared, home / "submission", jobs=MAX_JOBS)
        encoded = msgspec.json.encode(result)
    except Exception as error:
        encoded = msgspec.json.encode(_not_graded(error))
    writer.send_bytes(encoded)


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
