"""Committed files, read with git's plumbing alone: it writes nothing, and runs no filter or hook of the repository."""

from __future__ import annotations

import io
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from auditor.core import CannotAudit, InputError

# A partial clone would otherwise fetch what it lacks into the audited tree.
_READ_ONLY = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
# Git sets these for its hooks, relative to a folder that need not be the project's.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_FETCH = "In CI, fetch the whole history: `fetch-depth: 0` on GitHub."


def fork_point(root: Path, ref: str) -> str:
    """The commit where HEAD left `ref`, so that later work on `ref` is no change of ours."""
    inside = _git(root, "rev-parse", "--show-toplevel")
    if inside.returncode:
        raise InputError(
            f"--since needs a git repository, and git says of {root}: {_complaint(inside)}",
            "Audit a git checkout, or leave out --since.",
        )
    unknown = InputError(f"--since {ref!r} names no commit.", f"Give a branch, a tag or a commit. {_FETCH}")
    if ref.startswith(("-", "^")) or not ref.isprintable() or not ref:
        raise unknown
    named = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if named.returncode:
        raise unknown
    commit = named.stdout.decode().strip()
    # A shallow clone may not reach back to a common ancestor.
    return _git(root, "merge-base", commit, "HEAD").stdout.decode().strip() or commit


def blobs_at(root: Path, commit: str) -> dict[str, str]:
    """The id of each file below `root`, by its path from there."""
    blobs = {}
    for entry in _output(root, "ls-tree", "-r", "-z", commit).split(b"\0")[:-1]:
        details, _, path = entry.partition(b"\t")
        _, kind, blob = details.decode().split()
        if kind == "blob":
            blobs[os.fsdecode(path)] = blob
    return blobs


def read_blobs(root: Path, blobs: Sequence[str]) -> list[bytes]:
    reply = io.BytesIO(_output(root, "cat-file", "--batch", given="".join(f"{blob}\n" for blob in blobs)))
    contents = []
    for blob in blobs:
        size = reply.readline().split()[-1]
        if not size.isdigit():
            raise InputError(f"The repository lacks the content of an old file ({blob}).", _FETCH)
        contents.append(reply.read(int(size) + 1)[:-1])
    return contents


def _output(root: Path, *args: str, given: str = "") -> bytes:
    done = _git(root, *args, given=given)
    if done.returncode:
        raise InputError(f"git cannot read the history of {root}: {_complaint(done)}", _FETCH)
    return done.stdout


def _git(root: Path, *args: str, given: str = "") -> subprocess.CompletedProcess[bytes]:
    env = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES} | _READ_ONLY
    command = ["git", "-C", str(root), "-c", "core.fsmonitor=false", *args]
    try:
        return subprocess.run(command, env=env, input=given.encode(), capture_output=True)
    except OSError as error:
        raise CannotAudit(f"--since needs git, which does not start: {error.strerror}.", "Install git.") from None


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
