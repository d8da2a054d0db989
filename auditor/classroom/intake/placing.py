"""Where a packet expects each loose file. A guess could cost somebody their grade, so doubt is an error."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from auditor.classroom.intake.draft import ARRANGE, Draft
from auditor.classroom.packets.model import Packet, is_test_path, module_of
from auditor.core import InputError

# What Canvas or a browser adds to a name that it has seen before.
_COPY_NUMBER = re.compile(r"(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d{1,2}| ?\(\d{1,2}\))+(?=\.\w[\w.]*$)")
_FROM_HERE = r"""(?:\b(?:open|Path|with_name)\(|__file__\)(?:\.resolve\(\))?(?:\.parent */|\)?,)) *["'](?:\./)?"""
_TEXTS = (".py", ".ipynb", ".md", ".txt", ".xml", ".toml", ".ini", ".cfg")


def drop_copy_numbers(draft: Draft, loose: Sequence[str]) -> list[str]:
    """Returns the new names. A number stays where it is the author's own, or tells two files apart."""
    alike = defaultdict(list)
    for name in loose:
        alike[_COPY_NUMBER.sub("", name)].append(name)
    renamed: dict[str, str] = {}
    for plain, names in alike.items():
        is_imported = plain == "conftest.py" or (plain.endswith(".py") and not is_test_path(plain))
        if names != [plain] and (is_imported or (len(names) == 1 and not _is_mentioned(draft, names[0], loose))):
            renamed |= dict.fromkeys(names, plain)
    for name, plain in renamed.items():
        draft.move(name, plain)
    return sorted({renamed.get(name, name) for name in loose})


def place(draft: Draft, loose: Sequence[str], packet: Packet, *, tests_stay: bool) -> None:
    """`loose` are files at the root. The solution's main files have their places already."""
    folder = "" if tests_stay else tests_folder(packet)
    places = {name: known for name in loose if (known := _known_place(draft, name, packet, folder))}
    users = {path: path for path in draft.ending(".py") if path not in loose} | places
    for name in sorted(set(loose) - places.keys()):
        places[name] = _place_by_use(draft, name, users, packet, folder)
    for name in [] if tests_stay else sorted(path for path in draft.files if not path.endswith(".py")):
        _keep_within_reach(draft, name, places, packet)
    for name, path in sorted(places.items()):
        draft.move(name, path)


def tests_folder(packet: Packet) -> str:
    return posixpath.commonpath([posixpath.dirname(path) for path in packet.model if is_test_path(path)] or ["tests"])


def _is_mentioned(draft: Draft, name: str, others: Iterable[str]) -> bool:
    stem = posixpath.splitext(name)[0]
    return any(stem in draft.text(other) for other in others if other != name and other.endswith(_TEXTS))


def _known_place(draft: Draft, name: str, packet: Packet, folder: str) -> str | None:
    expected = {*packet.reference, *([packet.task.claims] if packet.task.claims else [])}
    matches = sorted(path for path in expected if posixpath.basename(path).lower() == name.lower())
    if name == "conftest.py" and not folder:
        return name
    if len(matches) > 1 and draft.read(name).strip():
        raise InputError(f"{name} could be {' or '.join(matches)}.", ARRANGE)
    if matches:
        return matches[0]
    is_test = name.endswith(".py") and is_test_path(_COPY_NUMBER.sub("", name))
    return posixpath.join(folder, name if is_test_path(name) else f"test_{name}") if is_test else None


def _place_by_use(draft: Draft, name: str, users: Mapping[str, str], packet: Packet, folder: str) -> str:
    """A helper goes where it is imported from, and a JUnit file where the report says that it is."""
    stem, suffix = posixpath.splitext(name)
    folders: set[str] = set()
    for user, path in users.items():
        if suffix == ".py" and path.endswith(".py"):
            folders.update(_import_folders(stem, draft.text(user), path, packet))
        elif path == packet.task.claims:
            folders.update(re.findall(rf"(?<![\w./-])(?:\./)?((?:\w[\w-]*/)+){re.escape(name)}", draft.text(user)))
    paths = sorted({posixpath.join(each, name) for each in folders})
    if len(paths) > 1:
        raise InputError(f"{name} could be {' or '.join(paths)}.", ARRANGE)
    if not paths and suffix == ".py" and re.search(r"^\s*def test", draft.text(name), re.MULTILINE):
        return posixpath.join(folder, name)
    return paths[0] if paths else name


def _import_folders(module: str, text: str, user: str, packet: Packet) -> Iterable[str]:
    word = re.escape(module)
    homes = {module_of(folder): folder for folder in {*map(posixpath.dirname, packet.solution), tests_folder(packet)}}
    for package, folder in [*((name, home) for name, home in homes.items() if name), ("", posixpath.dirname(user))]:
        prefix = re.escape(package)
        if re.search(rf"(from|import) {prefix}\.{word}\b|from {prefix or '[.]'} import .*\b{word}\b", text):
            yield folder


def _keep_within_reach(draft: Draft, name: str, places: Mapping[str, str], packet: Packet) -> None:
    """A data file is looked for in the current folder or beside its user, so it goes to both."""
    top = name.partition("/")[0]
    if places.get(name, name) != name or name in packet.reference or name == packet.task.claims:
        return
    for user, path in places.items():
        if (
            user == path
            or not path.endswith(".py")
            or not re.search(rf"""["'/]{re.escape(top)}["'/]""", draft.text(user))
        ):
            continue
        is_laid_out = draft.has_folders or not any(map(posixpath.dirname, packet.solution))
        if not is_laid_out and not re.search(_FROM_HERE + re.escape(name), draft.text(user)):
            raise InputError(f"{user} uses {name}, and nothing says in which folder that belongs.", ARRANGE)
        draft.add(posixpath.join(posixpath.dirname(path), name), draft.files[name], name)
