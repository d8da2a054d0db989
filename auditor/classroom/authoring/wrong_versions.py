"""Whole wrong solutions that an instructor already has, as named bugs."""

from __future__ import annotations

import ast
import difflib
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from auditor.classroom.authoring.anonymity import bare_code
from auditor.classroom.authoring.proposals import Proposal, in_words, whole_version
from auditor.classroom.authoring.solution_folder import read_files
from auditor.classroom.authoring.starter import bound_by
from auditor.classroom.grading.hidden_checks import Checked, HiddenChecks
from auditor.classroom.packets.model import Files, Packet, is_test_path, module_of
from auditor.core import AuditError, InputError


class _Unusable(Exception):
    pass


@dataclass
class Versions:
    accepted: dict[str, Proposal] = field(default_factory=dict)  # by the name that it came under
    refused: dict[str, str] = field(default_factory=dict)  # likewise, the reason


def read_versions(folder: Path) -> dict[str, Files]:
    """Each file or folder in `folder` is one."""
    versions: dict[str, dict[str, bytes]] = {}
    for path, data in read_files(folder).items():
        name, _, inner = path.partition("/")
        if not name.startswith(".") and name != "__init__.py":
            versions.setdefault(name, {})[inner or name] = data
    if not any(path.lower().endswith(".py") for files in versions.values() for path in files):
        raise InputError(f"{folder} holds no Python file.", "Give --bugs a folder with a file or folder for each bug.")
    return dict(versions)


def try_versions(packet: Packet, checks: HiddenChecks, versions: Mapping[str, Files]) -> Versions:
    tried = Versions()
    seen = {_substance(packet.solution): "the reference"}
    for name, given in versions.items():
        try:
            files = _in_place(packet, given)
            if (twin := seen.setdefault(_substance({**packet.solution, **files}), name)) != name:
                raise _Unusable(f"it is the same code as {twin}")
            checked = _check(checks, files)
        except _Unusable as reason:
            tried.refused[name] = str(reason)
        else:
            stem = re.sub(r"\.py$", "", name, flags=re.IGNORECASE)
            tried.accepted[name] = whole_version(packet, stem, in_words(stem), files, checked, f"From {name}")
    return tried


def _check(checks: HiddenChecks, files: Files) -> Checked:
    try:
        checked = checks.check(files)
    except AuditError as error:
        raise _Unusable(error.cause.rstrip(".")) from None
    if not checked.counterexamples:
        raise _Unusable("your tests do not catch it")
    if not checked.failures:
        raise _Unusable(f"no test gets to run. {next(iter(checked.counterexamples.values()))}".rstrip("."))
    return checked


def _in_place(packet: Packet, given: Files) -> Files:
    """By the paths of the reference's files that they stand for."""
    sources = {path: data for path, data in given.items() if path.lower().endswith(".py")}
    if len(sources) > 1:  # A lone file may be called anything.
        sources = {path: data for path, data in sources.items() if not is_test_path(path) and path != "setup.py"}
    if not sources:
        raise _Unusable("it is no Python source")
    for path, data in sources.items():
        try:
            compile(data.decode(), path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            raise _Unusable(f"it is not valid Python: {error}") from None
    pairs = sorted(_likenesses(sources, packet.solution), reverse=True)
    places: dict[str, str] = {}
    for _, theirs, ours in pairs:
        if theirs not in places and ours not in places.values():
            places[theirs] = ours
    if not places:
        raise _Unusable(f"it is like none of {', '.join(packet.solution)}")
    # A helper of its own lies where it did, as seen from a file that has found its place.
    theirs, ours = next(iter(places.items()))
    for path in sources.keys() - places.keys():
        beside = posixpath.relpath(path, posixpath.dirname(theirs) or ".")
        place = posixpath.normpath(posixpath.join(posixpath.dirname(ours), beside))
        if place not in packet.solution and all(map(str.isidentifier, module_of(place).split("."))):
            places[path] = place
    files = {ours: sources[theirs] for theirs, ours in places.items()}
    for path, data in files.items():
        public = {entry.partition(":")[2] for entry in packet.task.public if entry.startswith(f"{module_of(path)}:")}
        if "*" not in _names(data) and (missing := sorted(public - _names(data))):
            raise _Unusable(f"it lacks {', '.join(missing)}, so any test at all would catch it")
    return files


def _likenesses(theirs: Files, ours: Files) -> Iterator[tuple[tuple[float, ...], str, str]]:
    for path, data in theirs.items():
        for place, original in ours.items():
            is_namesake = posixpath.basename(path) == posixpath.basename(place)
            shared = _names(data, imported=False) & _names(original, imported=False)
            if is_namesake or shared:
                spelling = difflib.SequenceMatcher(None, path, place).ratio()
                yield (is_namesake, len(shared), spelling), path, place


def _names(data: bytes, *, imported: bool = True) -> set[str]:
    body = ast.parse(data).body
    return {name for n in body if imported or not isinstance(n, ast.Import | ast.ImportFrom) for name in bound_by(n)}


def _substance(files: Files) -> frozenset[tuple[str, str]]:
    return frozenset((path, bare_code(data.decode())) for path, data in files.items())
