"""The definition of a verdict, written without any of the engine: edit the file, and run a new pytest."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import tokenize
from pathlib import Path

MEMORY_LIMIT = 2 * 1024**3


def plant(root, mutant):
    path = root / mutant.file
    with path.open("rb") as stream:
        encoding = tokenize.detect_encoding(stream.readline)[0]
    with path.open(encoding=encoding, newline="") as stream:
        lines = stream.readlines()
    start = sum(map(len, lines[: mutant.line - 1])) + mutant.column - 1
    text = "".join(lines)
    assert text.startswith(mutant.original, start)
    path.write_bytes((text[:start] + mutant.replacement + text[start + len(mutant.original) :]).encode(encoding))


def fails(project, mutant, python=sys.executable, patience=20):
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(project, Path(scratch, "project"), ignore=shutil.ignore_patterns("__pycache__")))
        if mutant:
            plant(root, mutant)
        variables = {**os.environ, "PYTHONPATH": str(root / "src"), "PYTHONHASHSEED": "0"}
        command = [python, "-m", "pytest", "-xq", "--tb=no", f"--basetemp={scratch}/tmp"]
        with subprocess.Popen(
            command,
            cwd=root,
            env=variables,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as process:
            if hasattr(resource, "prlimit"):
                resource.prlimit(process.pid, resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
            try:
                return process.wait(patience) != 0
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                return True


def wrong_verdicts(project, mutants, python=sys.executable):
    judged = [mutant for mutant in mutants if mutant.status != "ignored"]
    assert judged
    return [
        f"{mutant.file}:{mutant.line} {mutant.original!r} -> {mutant.replacement!r}: {mutant.status}"
        for mutant in judged
        if mutant.status == "error" or fails(project, mutant, python) != (mutant.status in ("killed", "timeout"))
    ]
