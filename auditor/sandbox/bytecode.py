"""Compiling our tools once, outside the sandbox.

uv installs no bytecode and confined code cannot store any, so each run would spend a second compiling pytest.
"""

from __future__ import annotations

import contextlib
import os
import subprocess
from pathlib import Path

from auditor.core import PACKAGE
from auditor.sandbox.layout import Layout

_COMPILE = """\
import compileall, sys
for folder in sys.argv[1:]:
    compileall.compile_dir(folder, quiet=2)
import pytest  # for the libraries that it uses
"""


def compile_tools(python: Path, found: Layout) -> None:
    # For each tool, a module that is compiled only once the tool has really been used.
    marks = [PACKAGE / "worker/main.py"]
    marks += [Path(site, name) for site in found["libraries"] for name in ("_pytest/main.py", "coverage/control.py")]
    cold = [
        mark.parent
        for mark in marks
        if mark.exists()
        and not (mark.parent / "__pycache__" / f"{mark.stem}.{found['cache_tag']}.pyc").exists()
        and os.access(mark.parent, os.W_OK)
    ]
    if cold:
        with contextlib.suppress(OSError, subprocess.SubprocessError):  # Runs are then slower, and still right.
            subprocess.run([python, "-Ec", _COMPILE, *cold], cwd=os.sep, capture_output=True, check=True, timeout=60)
