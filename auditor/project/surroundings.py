"""What a copy needs besides the project's own files: what pytest uses above them, and the git repositories."""

from __future__ import annotations

import contextlib
import itertools
import os
import posixpath
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from auditor.core import InputError
from auditor.project.pytest_config import SETTINGS_FILES, PytestConfig, paths_above
from auditor.project.repository import Repository, find_repository
from auditor.project.tree import UNLIMITED, Size, Tree, relative

ROOM = Size(20_000, 256 * 1024**2)  # Every lane gets a copy.


@dataclass(frozen=True)
class Surroundings:
    """Paths are relative to the project's root. The empty one is that of a stranger's tree."""

    levels: int = 0  # how many folders above the root the copy begins
    files: tuple[str, ...] = ()  # every file, folder and symlink that it has from there, outside the root
    folders: tuple[str, ...] = ()  # those that it has with all that is in them, but for `left_out`
    left_out: tuple[str, ...] = ()  # for want of room
    repositories: tuple[Repository, ...] = ()


class _Piece(NamedTuple):
    """It is copied whole or not at all."""

    path: Path
    size: Size
    tree: Tree | None = None


def find_surroundings(tree: Tree, config: PytestConfig, arguments: Iterable[str]) -> Surroundings:
    root = tree.root
    named = _named(root, config, arguments)
    ups = ["/".join([".."] * count) or "." for count in range(len(root.parents) + 1)]
    nearest = next(filter(None, (find_repository(root, up) for up in ups)), None)
    holders = [folder for folder in named if root.is_relative_to(folder)]
    top = Path(os.path.commonpath([root, *named, *_marks(root, config, nearest)]))
    way = [folder for folder in root.parents if folder.is_relative_to(top)]
    whole = [folder for folder in way if any(map(folder.is_relative_to, holders)) and not _is_everybodys(folder)]
    near = [path for folder in way for path in _listing(folder) if not root.is_relative_to(path)]
    loose = [path for path in near if not _is_folder(path) and _is_wanted(path)]
    beside = [path for path in near if _is_folder(path) and path.parent in whole]
    taken, left_out = _fit([[path for path in named if path not in holders], loose, beside])

    paths = {folder for piece in taken for folder in (piece.path, *piece.path.parents) if folder.is_relative_to(top)}
    paths.update(piece.path / entry for piece in taken if piece.tree for entry in piece.tree.entries)
    trees = [tree, *(piece.tree for piece in taken if piece.tree)]
    homes = [*way, *(each.root / posixpath.dirname(git) for each in trees for git in each.repositories)]
    repositories = (find_repository(root, home) for home in sorted({relative(home, root) for home in homes}))
    return Surroundings(
        levels=len(way),
        files=tuple(relative(path, root) for path in sorted(paths.difference(way))),
        folders=tuple(relative(path, root) for path in (*whole, *(each.root for each in trees[1:]))),
        left_out=tuple(relative(path, root) for path in left_out if path.parent in whole or path in named),
        repositories=tuple(filter(None, repositories)),
    )


def _named(root: Path, config: PytestConfig, arguments: Iterable[str]) -> list[Path]:
    """What pytest is told to use above the root."""
    words = [config.rootdir, *config.pythonpath, *config.testpaths, *config.addopts, *arguments]
    places = [Path(os.path.normpath(root / path)) for path in paths_above(words)]
    places += [place.parent for place in places if place.suffix in (".ini", ".toml", ".cfg")]  # the rootdir of `-c`
    # A module's name begins at its outermost package.
    packages = itertools.takewhile(lambda folder: os.path.isfile(folder / "__init__.py"), (root, *root.parents))
    places += list(packages)[1:]
    return [place for place in dict.fromkeys(places) if os.path.exists(place) and not place.is_relative_to(root)]


def _marks(root: Path, config: PytestConfig, repository: Repository | None) -> Iterator[Path]:
    """Folders above whose own files may matter, though pytest is not told of them."""
    if repository:
        yield Path(os.path.normpath(root / repository.work_tree))
    if config.rootdir == "." and not config.keys:  # Without settings, pytest before 7.4 loads every conftest above.
        yield from (folder for folder in root.parents if os.path.isfile(folder / "conftest.py"))


def _is_everybodys(folder: Path) -> bool:
    """What else lies in these has nothing to do with the project."""
    shared = (folder.anchor, os.path.expanduser("~"), tempfile.gettempdir())
    return folder in (Path(os.path.realpath(path)) for path in shared)


def _is_wanted(file: Path) -> bool:
    return file.name in (*SETTINGS_FILES, "conftest.py", "setup.py", ".gitignore") or not _is_everybodys(file.parent)


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _listing(folder: Path) -> list[Path]:
    try:
        return [folder / name for name in Tree(folder, sandbox=False, room=UNLIMITED, is_shallow=True).entries]
    except InputError:
        return []


def _fit(groups: Iterable[list[Path]]) -> tuple[list[_Piece], list[Path]]:
    """Earlier groups first, and in each the smallest first."""
    room, taken, left_out = ROOM, dict[Path, _Piece](), []
    for group in groups:
        pieces = (_measure(path, room) for path in group if path not in taken)
        for piece in sorted(
            pieces, key=lambda piece: piece.size.entries / ROOM.entries + piece.size.bytes / ROOM.bytes
        ):
            if min(rest := Size(room.entries - piece.size.entries, room.bytes - piece.size.bytes)) < 0:
                left_out.append(piece.path)
            else:
                room, taken[piece.path] = rest, piece
    return list(taken.values()), list(dict.fromkeys(left_out))


def _measure(path: Path, room: Size) -> _Piece:
    if not _is_folder(path):
        with contextlib.suppress(OSError):
            return _Piece(path, Size(1, path.lstat().st_size))
    elif not os.access(path, os.R_OK | os.X_OK):
        return _Piece(path, Size(1, 0))
    else:
        with contextlib.suppress(InputError):
            tree = Tree(path, sandbox=False, room=room)
            return _Piece(path, tree.size, tree)
    return _Piece(path, UNLIMITED)
