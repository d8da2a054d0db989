"""Opening wrappers and archives until the files of one project lie bare."""

from __future__ import annotations

import re
import tempfile
from pathlib import Path

from auditor.classroom.intake.draft import ARRANGE, Draft
from auditor.classroom.intake.limits import Limits
from auditor.classroom.intake.roots import SETTINGS, find_root
from auditor.classroom.intake.solution import homes, is_in_place
from auditor.classroom.intake.unpacking import explained, open_archive, unpack
from auditor.classroom.packets.model import Packet, is_test_path
from auditor.core import InputError

ARCHIVE_SUFFIX = re.compile(r"(\.tar(-\d+)?)?\.(zip|tar|gz|tgz|bz2|tbz2?|xz|txz)$", re.IGNORECASE)
CODE = (".py", ".ipynb")

_MOST_NESTED_ARCHIVES = 3
_UNOPENED = (".rar", ".7z")
_CHOOSE = "Remove those that do not count."


def gather(path: Path, packet: Packet | None, work: Path) -> tuple[Draft, list[str]]:
    """The files, and those of them that came loose beside an archive."""
    if path.is_dir():
        return _from_folder(path.resolve(), packet, work, opened=0)
    folder = Path(tempfile.mkdtemp(dir=work))
    if path.name.endswith(CODE):
        (folder / path.name).write_bytes(path.read_bytes())
    else:
        unpack(path, folder)
    return _from_folder(folder, packet, work, opened=int(not path.name.endswith(CODE)))


def _from_folder(folder: Path, packet: Packet | None, work: Path, opened: int) -> tuple[Draft, list[str]]:
    draft = _project_in(Draft(find_root(folder)), packet)
    if not draft.files and (packet is None or packet.starter):  # Otherwise it is the starter, and grading fails it.
        lack = f", so nothing is called {' or '.join(sorted(packet.packages))}" if packet else ""
        raise InputError(f"The submission holds no files{lack}.", "Check its path, or ask for it again.")
    code = [path for suffix in CODE for path in draft.ending(suffix)]
    if not code and (unopened := next((path for path in draft.files if path.lower().endswith(_UNOPENED)), None)):
        raise InputError(f"{unopened} is neither a zip nor a tarball.", "Unpack it, and try again.")
    if draft.has_folders and (is_in_place(draft, packet) if packet else draft.sources):
        return draft, []
    archives = [path for path in draft.ending("") if ARCHIVE_SUFFIX.search(path) and not is_test_path(path)]
    if code or len(archives) > 1:
        archives = [path for path in archives if _holds_code(draft.root / path)]
    if not archives:
        return draft, []
    if len(archives) > 1:
        raise InputError(f"It holds {len(archives)} archives: {', '.join(archives)}.", _CHOOSE)
    if opened == _MOST_NESTED_ARCHIVES:
        raise InputError(f"It nests archives more than {_MOST_NESTED_ARCHIVES} deep.", ARRANGE)
    unpack(draft.root / archives[0], unpacked := Path(tempfile.mkdtemp(dir=work)))
    inner, loose = _from_folder(unpacked, packet, work, opened + 1)
    beside = [path for path in draft.files if path not in archives and ("/" not in path or path in code)]
    for path in beside:
        inner.add(path, draft.files[path], f"the one beside {archives[0]}")
    return inner, [*loose, *(path for path in beside if "/" not in path)]


def _project_in(draft: Draft, packet: Packet | None) -> Draft:
    """Where other folders lie beside the project, the solution shows which it is. Without a task, the code does."""
    if any(name in draft.files or (draft.root / name).is_dir() for name in (*SETTINGS, "tests", "test")):
        return draft
    if packet:
        found = homes(draft, packet)
    else:
        tops = {path.partition("/")[0] for path in draft.ending(".py")}
        is_project = [any((draft.root / top / name).exists() for name in SETTINGS) for top in tops]
        found = tops if all(is_project) else set()
    tests = [path for path in draft.ending(".py") if is_test_path(path)]
    if not found or "" in found or any(not path.startswith(tuple(f"{home}/" for home in found)) for path in tests):
        return draft
    if len(found) > 1:
        raise InputError(f"It holds {len(found)} projects: {', '.join(sorted(found))}.", _CHOOSE)
    [home] = found
    project = Draft(draft.root / home)
    project.notes.append(f"The project is in {home}.")
    return project


def _holds_code(archive: Path) -> bool:
    """Or else it is data. One that cannot be read may be either, and unpacking it says what is wrong."""
    try:
        with explained(archive), open_archive(archive, Limits().for_listing()) as members:
            names = ["/".join(member.parts) for member in members]
    except InputError:
        return not archive.name.endswith((".gz", ".bz2", ".xz")) or ".tar" in archive.name
    return any(name.endswith(CODE) or ARCHIVE_SUFFIX.search(name) for name in names)
