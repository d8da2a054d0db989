"""Holding a tool's verdicts against the definition: edit the file, and run a fresh pytest."""

from __future__ import annotations

import contextlib
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measuring import CORES

_MEMORY_LIMIT = 2 * 1024**3
_NO_COVERAGE = ("--no-cov",)  # A coverage threshold is not a test.

Files = dict[str, bytes]


@dataclass(frozen=True)
class Claim:
    name: str
    is_detected: bool
    files: Callable[[], Files]  # those that the mutant changes; empty where the tool's report does not tell


def wrong_verdicts(project: Path, python: Path, claims: Sequence[Claim], size: int) -> str:
    """As `wrong of checked`. Half of the seeded sample are undetected mutants, where wrong verdicts gather."""
    shuffled = random.Random(0).sample(sorted(claims, key=lambda claim: claim.name), len(claims))
    chosen = [claim for claim in shuffled if not claim.is_detected][: size // 2]
    chosen += [claim for claim in shuffled if claim.is_detected][: size - len(chosen)]
    edits = [(claim, files) for claim in chosen if (files := claim.files()) and all(map(_compiles, files.values()))]
    began = time.monotonic()
    if fails(project, python, {}, 600, _NO_COVERAGE):
        raise SystemExit(f"The tests of {project.name} fail without a mutant.")
    patience = 3 + 5 * (time.monotonic() - began)
    with ThreadPoolExecutor(CORES) as threads:
        truths = threads.map(lambda edit: fails(project, python, edit[1], patience, _NO_COVERAGE), edits)
        wrong = [claim for (claim, _), truth in zip(edits, truths, strict=True) if truth != claim.is_detected]
    for claim in wrong:
        print(f"{claim.name}: called {'detected' if claim.is_detected else 'undetected'}", file=sys.stderr)
    return f"{len(wrong)} of {len(edits)}"


def _compiles(source: bytes) -> bool:
    with contextlib.suppress(SyntaxError):
        return bool(compile(source, "mutant", "exec", dont_inherit=True))
    return False


def fails(project: Path, python: Path, files: Files, patience: float, options: Sequence[str] = ()) -> bool:
    """Whether a new pytest fails or hangs on a copy with these files changed."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(project, Path(scratch, project.name), ignore=shutil.ignore_patterns("__pycache__")))
        for path, data in files.items():
            (root / path).write_bytes(data)
        with subprocess.Popen(
            [python, "-m", "pytest", "-xq", "--tb=no", f"--basetemp={scratch}/temp", *options],
            cwd=root,
            env={**os.environ, "PYTHONPATH": str(root / "src"), "PYTHONHASHSEED": "0"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as process:
            if sys.platform == "linux":
                resource.prlimit(process.pid, resource.RLIMIT_AS, (_MEMORY_LIMIT, _MEMORY_LIMIT))
            try:
                return process.wait(patience) != 0
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                return True
