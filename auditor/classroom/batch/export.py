"""From what a grader was given, a folder or an archive, to the list of its submissions."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from auditor.classroom.batch.entry import Entry, Person, Upload, is_archive_name, without_archive_suffix
from auditor.classroom.batch.layouts import blackboard, brightspace, canvas, gradescope, moodle
from auditor.classroom.batch.spreading import Faults, spread
from auditor.classroom.intake.gathering import CODE
from auditor.classroom.intake.litter import ENVIRONMENT_MARKS, is_litter
from auditor.classroom.packets.model import is_test_path
from auditor.core import InputError

_PAPERWORK = (".csv", ".tsv", ".xlsx", ".json", ".yml", ".yaml", ".toml", ".txt", ".md", ".html", ".log")
_PROJECT_FILES = frozenset({"pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "__init__.py"})
_PROJECT_FOLDERS = frozenset({"src", "tests"})
_KNOWN_BY_EACH_NAME = (moodle, blackboard, brightspace)


@dataclass(frozen=True)
class Export:
    entries: list[Entry]
    passed_over: list[str]  # the names of what lies beside the submissions, and is none


def read_export(path: Path, scratch: Path, packages: Collection[str], *, ours: Collection[Path] = ()) -> Export:
    """An archive is unpacked below `scratch`. `ours` are folders that are no submissions, such as the output."""
    faults: Faults = {}
    if path.is_file():
        faults = spread(path, top := scratch / "export")
    elif path.is_dir():
        top = path.resolve()
    else:
        raise InputError(f"There is no folder or file at {path}.", "Give a folder or a zip that holds the submissions.")
    if _is_project(top, packages):
        raise InputError(
            f"{path} is one project, and no collection of submissions.",
            "Grade it with `audit grade`, or give the folder that holds all of the submissions.",
        )
    export = _sort_out(top, packages, ours)
    entries = _with_faults(export.entries, faults)
    if not entries:
        raise InputError(
            f"{path} holds no submissions.",
            "Give a folder with a folder, archive or file for each, or a bulk download from Gradescope, Canvas, "
            "Moodle, Blackboard or Brightspace.",
        )
    return replace(export, entries=entries)


def _sort_out(folder: Path, packages: Collection[str], ours: Collection[Path]) -> Export:
    items = [path for path in _items(folder) if path not in ours]
    entries = gradescope.read(taken := gradescope.items_among(items))
    items = sorted(set(items).difference(taken))
    for layout in _KNOWN_BY_EACH_NAME:
        entries += layout.read([path for path in items if layout.is_item(path)])
        items = [path for path in items if not layout.is_item(path)]
    from_canvas = canvas.items_among(items)
    if len(from_canvas) < sum(not _is_no_submission(path) for path in set(items).difference(from_canvas)):
        from_canvas = []  # A few names that happen to fit, among others that do not.
    entries += canvas.read(from_canvas)
    items = sorted(set(items).difference(from_canvas))
    others = [path.name for path in items if _is_no_submission(path)]
    plain = [path for path in items if path.name not in others]
    if not entries and len(plain) == 1 and _may_wrap(plain[0], packages):
        inner = _sort_out(plain[0], packages, ours)
        if len(inner.entries) > 1 or any(entry.platform for entry in inner.entries):
            return Export(inner.entries, others + inner.passed_over)
    return Export(entries + [_plain_entry(path) for path in plain], others)


def _plain_entry(path: Path) -> Entry:
    name = path.name if os.path.isdir(path) else path.stem if path.suffix in CODE else without_archive_suffix(path.name)
    return Entry(source=path.name, people=(Person(name),), uploads=(Upload(path.name, path),))


def _items(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not is_litter(path.name))
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.", "Check its permissions.") from None


def _is_no_submission(path: Path) -> bool:
    """Whatever may be somebody's work, such as a PDF or a rar, is a submission, so that it gets a row."""
    if path.name.startswith(".") and not is_archive_name(path.name):
        return True
    if os.path.isdir(path):
        return path.name in ("venv", "env") and any(os.path.exists(path / mark) for mark in ENVIRONMENT_MARKS)
    return path.name.lower().endswith(_PAPERWORK)


def _may_wrap(path: Path, packages: Collection[str]) -> bool:
    if path.is_symlink() or not os.path.isdir(path) or not os.access(path, os.R_OK | os.X_OK):
        return False
    items = _items(path)
    code = [item for item in items if item.suffix in CODE]
    return {item.name for item in items}.isdisjoint({*_PROJECT_FILES, *_PROJECT_FOLDERS, *packages}) and (
        all(map(_stands_alone, code))
        or any(layout.is_item(item) for layout in _KNOWN_BY_EACH_NAME for item in items)
        or bool(canvas.items_among(items))
    )


def _stands_alone(file: Path) -> bool:
    """Whether it may be a whole hand-in, with code and tests."""
    try:
        text = file.read_bytes() if file.is_file() and not is_test_path(file.name) else b""
    except OSError:
        return False
    return b"def " in text and (b"assert" in text or b"def test" in text)


def _is_project(folder: Path, packages: Collection[str]) -> bool:
    items = _items(folder)
    names = {path.name for path in items}
    if not packages:
        packages = {path.name for path in items if os.path.exists(path / "__init__.py")} - _PROJECT_FOLDERS
        packages |= {path.stem for path in items if path.suffix == ".py"} if "tests" in names else set()
    signs = (_PROJECT_FILES, _PROJECT_FOLDERS, {*packages, *(f"{name}.py" for name in packages)})
    is_a_pair = any(name.endswith(".py") and f"test_{name}" in names for name in names)
    return is_a_pair or sum(not names.isdisjoint(sign) for sign in signs) > 1


def _with_faults(entries: Sequence[Entry], faults: Faults) -> list[Entry]:
    """A fault goes to the submission that it lies in. One that lies in none becomes a row of its own."""
    owners = {upload.path: place for place, entry in enumerate(entries) for upload in entry.uploads}
    marked = list(entries)
    for path, fault in faults.items():
        place = next((owners[each] for each in (path, *path.parents) if each in owners), None)
        if place is None:
            marked.append(Entry(source=path.name, people=(), uploads=(), fault=fault))
        else:
            marked[place] = replace(marked[place], fault=fault)
    return marked
