"""The Python that runs the project's tests."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from auditor.core import InputError

_IN_ENVIRONMENT = ("Scripts/python.exe", "python.exe") if os.name == "nt" else ("bin/python", "bin/python3")


def choose_interpreter(root: Path, option: str | None, setting: str | None, *, sandbox: bool) -> tuple[Path, str]:
    """The interpreter, and why it was chosen."""
    if option:
        # A stranger's tree must not supply the program that a bare name or a relative path stands for.
        return _named(option, "--python", [Path()] if sandbox else [Path(), root]), "from --python"
    if setting:
        return _named(setting, "`python` in [tool.audit]", [root]), "from [tool.audit]"
    for name in () if sandbox else (".venv", "venv"):
        if python := _in_environment(root / name):
            return python, f"the project's {name}"
        if os.path.isfile(root / name / "pyvenv.cfg"):
            raise InputError(
                f"The project's {name} has no working interpreter; it may come from another machine.",
                f"Create {name} again, or choose an interpreter with --python.",
            )
    return Path(sys.executable), "the one that runs audit"


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _named(name: str, origin: str, bases: Sequence[Path]) -> Path:
    places = [Path(os.path.abspath(base / os.path.expanduser(name))) for base in bases]
    is_bare = os.path.basename(name) == name
    if is_bare and (on_path := shutil.which(name)):
        return Path(os.path.abspath(on_path))
    for place in places:
        if python := (place if _is_program(place) else _in_environment(place)):
            return python
    exists = any(os.path.lexists(place) for place in places)
    problem = "is neither a program nor a virtual environment" if exists else "was not found"
    raise InputError(
        f"{origin} names {name}, which {problem}.",
        "Give the path of a Python interpreter, the folder of a virtual environment, or a command on PATH.",
    )


def _in_environment(folder: Path) -> Path | None:
    return next((folder / name for name in _IN_ENVIRONMENT if _is_program(folder / name)), None)


def _is_program(path: Path) -> bool:
    return os.path.isfile(path) and os.access(path, os.X_OK)
