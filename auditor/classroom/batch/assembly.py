"""From what somebody uploaded to a project that can be graded, in a folder of its own."""

from __future__ import annotations

import filecmp
import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from auditor.classroom.batch.entry import Entry, Upload, is_archive_name
from auditor.classroom.batch.placing import ARRANGE, place
from auditor.classroom.intake.roots import find_root
from auditor.classroom.intake.unpacking import unpack
from auditor.classroom.packets.model import Packet, is_test_path
from auditor.core import InputError
from auditor.project import Tree

_MOST_NESTED_ARCHIVES = 3
_SIGNS_OF_A_ROOT = ("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "tests", "test")
_UNOPENED = (".rar", ".7z")


def assemble(entry: Entry, packet: Packet, target: Path) -> list[str]:
    """Makes the folder `target`, and returns notes on what was moved. Raises InputError where that takes a guess."""
    if entry.fault:
        raise InputError(entry.fault, "Put a folder with the right files in its place, and run the batch again.")
    with tempfile.TemporaryDirectory(dir=target.parent) as work:
        assembly = _Assembly(packet, target, Path(work))
        try:
            assembly.take(assembly.gather(entry.uploads), is_upload=entry.is_from_platform)
        except (FileNotFoundError, PermissionError, NotADirectoryError, IsADirectoryError, FileExistsError) as error:
            name = os.path.basename(error.filename or entry.source)
            raise InputError(f"Cannot use {name}: {error.strerror}.", "Get a new copy of it.") from None
    return assembly.notes


class _Assembly:
    def __init__(self, packet: Packet, target: Path, work: Path) -> None:
        self.notes: list[str] = []
        self._packet = packet
        # An `__init__.py` is a sign of the solution only where the task has no other module.
        self._modules = [path for path in packet.solution if not path.endswith("__init__.py")] or list(packet.solution)
        self._target = target
        self._work = work
        self._archives_opened = 0

    def gather(self, uploads: Sequence[Upload]) -> Path:
        if len(uploads) == 1 and uploads[0].path.is_dir():
            return uploads[0].path.resolve()
        folder = self._new_folder()
        for upload in uploads:
            if upload.path.is_dir() or not upload.name.strip(".") or (folder / upload.name).exists():
                raise InputError(f"It has several uploads, and {upload.name} does not fit with the others.", ARRANGE)
            if not upload.path.is_file():
                raise InputError(f"{upload.name} is neither a file nor a folder.", "Get a new copy of it.")
            shutil.copy(upload.path, folder / upload.name)
        return folder

    def take(self, folder: Path, *, is_upload: bool) -> None:
        tree = Tree(find_root(folder), sandbox=True)
        files = [path for path in tree.entries if _is_plain_file(tree.root / path)]
        loose = {path: tree.root / path for path in files if "/" not in path}
        archives = [path for path in files if is_archive_name(path)]
        homes = self._homes(tree)
        is_flat_upload = is_upload and len(loose) == len(tree.entries)
        if (homes or self._names_a_package(tree)) and not is_flat_upload:
            self._take_project(tree, homes)
        elif archives and not self._has_solution_among(loose):
            self._take_archive(tree, archives)
            self._add_loose({name: path for name, path in loose.items() if name not in archives})
        elif self._has_solution_among(loose):
            self._take_loose(tree, loose, archives)
        else:
            self._take_unrecognised(tree, files, is_loose=len(loose) == len(tree.entries))

    def _take_project(self, tree: Tree, homes: set[str]) -> None:
        """One that is laid out as a project stays as it is, so it gets the grade that `audit grade` gives it."""
        if homes and "" not in homes and not any(name in tree for name in _SIGNS_OF_A_ROOT):
            if len(homes) > 1:
                raise InputError(
                    f"It holds {len(homes)} projects: {', '.join(sorted(homes))}.", "Remove those that do not count."
                )
            [home] = homes
            self.notes.append(f"The project is in {home}.")
            tree = Tree(tree.root / home, sandbox=True)
        self._copy(tree)

    def _take_archive(self, tree: Tree, archives: Sequence[str]) -> None:
        if len(archives) > 1:
            raise InputError(
                f"It holds {len(archives)} archives: {', '.join(archives)}.", "Remove those that do not count."
            )
        self._archives_opened += 1
        if self._archives_opened > _MOST_NESTED_ARCHIVES:
            raise InputError(f"It nests archives more than {_MOST_NESTED_ARCHIVES} deep.", ARRANGE)
        unpack(tree.root / archives[0], folder := self._new_folder())
        self.take(folder, is_upload=False)

    def _take_loose(self, tree: Tree, loose: Mapping[str, Path], archives: Sequence[str]) -> None:
        if archives:
            raise InputError(f"It has the solution as a loose file, and also the archive {archives[0]}.", ARRANGE)
        self._copy(tree, without=loose)
        self._add_loose(loose)
        missing = [path for path in self._packet.starter if not os.path.lexists(self._target / path)]
        for path in missing:
            self._make_room(path).write_bytes(self._packet.starter[path])
        if missing:
            self.notes.append(f"From the starter: {', '.join(missing)}.")

    def _take_unrecognised(self, tree: Tree, files: Sequence[str], *, is_loose: bool) -> None:
        if not files:
            raise InputError("It holds no files.", "Ask for it again.")
        if unopened := next((path for path in files if path.lower().endswith(_UNOPENED)), None):
            raise InputError(f"{unopened} is neither a zip nor a tarball.", "Unpack it, and run the batch again.")
        if is_loose:
            wanted = ", ".join(self._modules)
            raise InputError(f"None of its files ({', '.join(files[:8])}) is named like {wanted}.", ARRANGE)
        self._copy(tree)  # Grading says what it lacks.

    def _add_loose(self, loose: Mapping[str, Path]) -> None:
        places = place(loose, self._packet)
        for name, path in sorted(places.items()):
            if not os.path.lexists(self._target / path):
                shutil.copy(loose[name], self._make_room(path))
            elif not filecmp.cmp(loose[name], self._target / path, shallow=False):
                raise InputError(f"It has two versions of {path}, one of them the loose file {name}.", ARRANGE)
        if moved := [f"{name} as {path}" for name, path in sorted(places.items()) if name != path]:
            self.notes.append(f"Placed {', '.join(moved)}.")

    def _homes(self, tree: Tree) -> set[str]:
        """The folders in which the solution lies as it does in the starter."""
        endings = [f"/{path.removeprefix('src/')}" for path in self._packet.solution]
        found = (
            f"/{path}".removesuffix(end) for path in tree.python_files for end in endings if f"/{path}".endswith(end)
        )
        homes = {home.removesuffix("/src").removeprefix("/") for home in found}
        return {home for home in homes if "/build/lib" not in f"/{home}"}

    def _names_a_package(self, tree: Tree) -> bool:
        paths = (path.removesuffix(".py") for path in tree.python_files if not is_test_path(path))
        return any(not self._packet.packages.isdisjoint(path.split("/")) for path in paths)

    def _has_solution_among(self, loose: Mapping[str, Path]) -> bool:
        sources = {name: path for name, path in loose.items() if name.endswith(".py")}
        return any(place({name: path}, self._packet)[name] in self._modules for name, path in sources.items())

    def _copy(self, tree: Tree, without: Mapping[str, Path] | None = None) -> None:
        self._target.mkdir()
        for path in tree.entries:
            source, copy = tree.root / path, self._target / path
            if source.is_symlink():  # The tree lists only links that stay inside it.
                copy.symlink_to(os.path.relpath(os.path.realpath(source), source.parent))
            elif source.is_dir():
                copy.mkdir()
            elif path not in (without or ()):
                shutil.copy(source, copy)

    def _make_room(self, path: str) -> Path:
        file = self._target / path
        file.parent.mkdir(parents=True, exist_ok=True)
        return file

    def _new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._work))


def _is_plain_file(path: Path) -> bool:
    return not path.is_symlink() and path.is_file()
