"""Finding a project's root inside wrapper folders."""

from __future__ import annotations

import os
from pathlib import Path

from auditor.classroom.intake.litter import ENVIRONMENT_MARKS, is_litter
from auditor.core import InputError
from auditor.project import MAX_DEPTH

SETTINGS = ("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "pytest.toml", "tox.ini")
_TEST_FOLDERS = ("tests", "test")


def find_root(folder: Path) -> Path:
    """`folder`, or the project that it only wraps. No link is followed."""
    root = inner = folder
    has_loose_files = False
    for _ in range(MAX_DEPTH):
        files, folders = _contents(inner)
        if len(folders) != 1 or any(name in SETTINGS or name.endswith((".py", ".ipynb")) for name in files):
            break
        inner /= folders[0]
        if _is_part_of_a_project(inner):
            break
        # Beside a cover letter or a README, only an evident project is the root.
        has_loose_files = has_loose_files or bool(files)
        if not has_loose_files or _has_any(inner, (*SETTINGS, *_TEST_FOLDERS)):
            root = inner
    return root


def _contents(folder: Path) -> tuple[list[str], list[str]]:
    files, folders = [], []
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.startswith(".") or is_litter(entry.name):
                    continue
                if not entry.is_dir(follow_symlinks=False):
                    files.append(entry.name)
                elif not _is_only_an_environment(Path(entry)):
                    folders.append(entry.name)
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.", "Check its permissions.") from None
    return files, folders


def _is_only_an_environment(folder: Path) -> bool:
    is_environment = _has_any(folder, (*ENVIRONMENT_MARKS, "bin/activate", "Scripts/activate", "Lib/site-packages"))
    return is_environment and not _has_any(folder, _TEST_FOLDERS) and not any(folder.glob("*.py"))


def _is_part_of_a_project(folder: Path) -> bool:
    is_part = folder.name in ("src", *_TEST_FOLDERS) or _has_any(folder, ("__init__.py",))
    return is_part and not _has_any(folder, SETTINGS)


def _has_any(folder: Path, names: tuple[str, ...]) -> bool:
    return any(os.path.lexists(folder / name) for name in names)
