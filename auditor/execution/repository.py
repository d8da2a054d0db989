"""A small `.git` for each copy, with its own HEAD, refs, index and settings. Only a mass of objects is borrowed."""

from __future__ import annotations

import contextlib
import itertools
import os
import re
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from auditor.execution.folder import Entry, File, Subfolder
from auditor.project import Repository

_OWN = ("HEAD", "*_HEAD", "index", "sharedindex.*", "config.worktree", "info/*", "refs/**/*", "reftable/*")
_COMMON = ("config", "description", "packed-refs", "shallow", "info/*", "refs/**/*", "reftable/*")
# A copied file keeps its size and its time, but not its inode.
_OVERRIDES = b"""
[core]
\tbare = false
\tworktree = ..
\tcheckStat = minimal
\ttrustctime = false
\tfsmonitor =
\tuntrackedCache = false
[gc]
\tauto = 0
[maintenance]
\tauto = false
"""
# All that our own git is told of the repository's settings, since others can name programs.
_HARMLESS = {
    b"core": b"repositoryformatversion|filemode|symlinks|ignorecase|precomposeunicode|autocrlf|eol",
    b"extensions": b"objectformat",
}
_MOST_LOOSE_REFS = 200
_MOST_OBJECT_FILES, _MOST_OBJECT_BYTES = 300, 8 * 1024**2
_PATIENCE = 120

_made: weakref.WeakKeyDictionary[Repository, Mapping[str, Entry]] = weakref.WeakKeyDictionary()
_lock = threading.Lock()


def private_repository(repository: Repository, work_tree: str, is_copied: Callable[[str], bool]) -> Mapping[str, Entry]:
    """By path from the work tree, parents first. The real one is read once, so that every lane meets one state."""
    with _lock:
        if repository not in _made:
            files = _files(repository)
            if "index" in files:
                with contextlib.suppress(OSError, subprocess.SubprocessError):  # Then the tests' git fails as well.
                    files["index"] = files["index"]._replace(content=_index(repository, files, work_tree, is_copied))
            _made[repository] = dict(_entries(files, _common(repository)))
        return _made[repository]


def _common(repository: Repository) -> str:
    return "" if repository.common == repository.folder else "common/"


def _files(repository: Repository) -> dict[str, File]:
    common = _common(repository)
    files = _read(repository.folder, _OWN if common else tuple(dict.fromkeys(_OWN + _COMMON)))
    if common:
        files |= {common + path: file for path, file in _read(repository.common, ("HEAD", *_COMMON)).items()}
        files["commondir"] = File(b"common\n")
    for path in {common + "config", *files.keys() & {"config.worktree"}}:
        files[path] = File(_content(files, path) + _OVERRIDES)
    files |= {f"{common}objects/{path}": file for path, file in _objects(repository.common / "objects").items()}
    if os.environ.get("PYTHONDONTWRITEBYTECODE"):  # Our runs write it all the same.
        files[common + "info/exclude"] = File(_content(files, common + "info/exclude") + b"\n__pycache__/\n")
    _pack_refs(files, common)
    return files


def _objects(folder: Path) -> dict[str, File]:
    """Git never writes to a store that it borrows, but it renews the time of an object that it is to store again."""
    with contextlib.suppress(OSError):
        paths = list(itertools.islice(folder.rglob("*"), _MOST_OBJECT_FILES))
        is_small = len(paths) < _MOST_OBJECT_FILES and sum(path.stat().st_size for path in paths) < _MOST_OBJECT_BYTES
        if is_small and folder / "info/alternates" not in paths:
            return _read(folder, ("**/*",))
    return {"info/alternates": File(os.fsencode(folder) + b"\n")}


def _read(folder: Path, patterns: tuple[str, ...]) -> dict[str, File]:
    files = {}
    for path in (path for pattern in patterns for path in folder.glob(pattern)):
        with contextlib.suppress(OSError):
            if path.is_file() and path.suffix != ".lock":
                files[path.relative_to(folder).as_posix()] = File(path.read_bytes(), None, path.stat().st_mtime_ns)
    return files


def _content(files: Mapping[str, File], path: str) -> bytes:
    return content if path in files and isinstance(content := files[path].content, bytes) else b""


def _pack_refs(files: dict[str, File], common: str) -> None:
    """One file in place of thousands. Without its header, git assumes nothing about its order."""
    refs = {path: _content(files, path).strip() for path in files if path.startswith(common + "refs/")}
    if len(refs) <= _MOST_LOOSE_REFS:
        return
    packed = re.findall(rb"^([0-9a-f]+) (.+)$", _content(files, common + "packed-refs"), re.MULTILINE)
    targets = {name: target for target, name in packed}
    for path, target in refs.items():
        name = os.fsencode(path.removeprefix(common))
        if target.isalnum() and name not in _content(files, "HEAD").split():
            targets[name] = target
            del files[path]
    files[common + "packed-refs"] = File(b"".join(b"%s %s\n" % (targets[name], name) for name in sorted(targets)))


def _index(
    repository: Repository, files: Mapping[str, File], work_tree: str, is_copied: Callable[[str], bool]
) -> bytes:
    """One in which git overlooks each file that the copy lacks, unless it has changed in the real work tree too."""
    config = _content(files, _common(repository) + "config").removesuffix(_OVERRIDES)
    settings = (
        b"[%s]\n%s\n" % (section, b"\n".join(re.findall(rb"(?im)^[ \t]*(?:%s)[ \t]*=[ \t]*\w+" % keys, config)))
        for section, keys in _HARMLESS.items()
    )
    ours = {"HEAD": b"ref: refs/heads/none\n", "config": b"".join(settings)}
    ours["objects/info/alternates"] = os.fsencode(repository.common / "objects")
    with tempfile.TemporaryDirectory(prefix="audit-") as scratch:
        folder = Path(scratch, "git")
        for name in ("refs", "objects/info", "empty"):
            (folder / name).mkdir(parents=True)
        for name, data in ours.items():
            (folder / name).write_bytes(data)
        for name in (name for name in files if name.startswith(("index", "sharedindex."))):
            (folder / name).write_bytes(_content(files, name))
            os.utime(folder / name, ns=(files[name].changed,) * 2)
        listed = _git(folder, folder / "empty", "ls-files", "-z", "-t")
        names = (line[2:] for line in listed if line.startswith(b"H "))
        lacking = {
            name for name in names if not is_copied(os.path.normpath(os.path.join(work_tree, os.fsdecode(name))))
        }
        if lacking:
            lacking.difference_update(_git(folder, Path(work_tree), "ls-files", "-z", "--modified"))
            marking = ("update-index", "--no-split-index", "--skip-worktree", "-z", "--stdin")
            _git(folder, folder / "empty", *marking, given=b"".join(name + b"\0" for name in sorted(lacking)))
        return (folder / "index").read_bytes()


def _git(folder: Path, work_tree: Path, *arguments: str, given: bytes = b"") -> list[bytes]:
    variables = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    command = ["git", f"--git-dir={folder}", f"--work-tree={work_tree}", "-c", "core.fsmonitor="]
    command += ["-c", f"core.hooksPath={os.devnull}", *arguments]
    done = subprocess.run(
        command, input=given, cwd=work_tree, env=variables, capture_output=True, check=True, timeout=_PATIENCE
    )
    return done.stdout.split(b"\0")[:-1]


def _entries(files: Mapping[str, File], common: str) -> Iterator[tuple[str, Entry]]:
    entries: dict[str, Entry] = {common + name: Subfolder() for name in ("objects/pack", "refs/heads", "refs/tags")}
    entries |= files
    for path, entry in entries.items():
        parts = [".git", *path.split("/")]
        yield from (("/".join(parts[:count]), Subfolder()) for count in range(1, len(parts)))
        yield "/".join(parts), entry
