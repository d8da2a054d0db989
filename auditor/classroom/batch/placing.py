"""Where a packet expects each loose file. A guess could cost somebody their grade, so doubt is an error."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from auditor.classroom.packets.model import Packet, is_test_path, module_of
from auditor.core import InputError

ARRANGE = "Lay its files out as the starter does, and run the batch again."

_COPY_NUMBER = re.compile(r"(?:-\d{1,2}| ?\(\d{1,2}\))(?=\.[^.]+$)")
_LARGEST_READ = 1024**2


def place(loose: Mapping[str, Path], packet: Packet) -> dict[str, str]:
    """For each file's name, its path in the project."""
    texts = {name: _text(path) for name, path in loose.items()}
    places = {name: known for name in loose if (known := _known_place(name, texts[name], packet))}
    for name in loose.keys() - places.keys():
        places[name] = _place_by_use(name, texts, places, packet)
    taken: dict[str, str] = {}
    for name, path in sorted(places.items()):
        if path in taken and texts[name] != texts[taken[path]]:
            raise InputError(f"Both {taken[path]} and {name} could be {path}.", "Remove the one that does not count.")
        taken[path] = name
    _require_imports_to_hold(texts, places, packet)
    return places


def _known_place(name: str, text: str, packet: Packet) -> str | None:
    expected = [*packet.reference, *([packet.task.claims] if packet.task.claims else [])]
    unnumbered = _COPY_NUMBER.sub("", name)
    matches = _called(name, expected) or _called(unnumbered, expected)
    if len(matches) > 1 and text.strip():
        raise InputError(f"{name} could be {' or '.join(matches)}.", ARRANGE)
    if matches:
        return matches[0] if len(matches) == 1 else name
    return posixpath.join(_tests_folder(packet), name) if name.endswith(".py") and is_test_path(unnumbered) else None


def _place_by_use(name: str, texts: Mapping[str, str], places: Mapping[str, str], packet: Packet) -> str:
    """A helper goes where it is imported from, and a JUnit file where the report says that it is."""
    stem, suffix = posixpath.splitext(name)
    folders: set[str] = set()
    for user, path in places.items():
        if suffix == ".py" and path.endswith(".py"):
            folders.update(_import_folders(stem, texts[user], path, packet))
        elif path == packet.task.claims:
            folders.update(re.findall(rf"(?<![\w./-])(?:\./)?((?:\w[\w-]*/)+){re.escape(name)}", texts[user]))
        elif path.endswith(".py") and name in texts[user]:
            raise InputError(f"{user} uses {name}, and nothing says in which folder that belongs.", ARRANGE)
    paths = sorted({posixpath.join(folder, name) for folder in folders})
    if len(paths) > 1:
        raise InputError(f"{name} could be {' or '.join(paths)}.", ARRANGE)
    if not paths and suffix == ".py" and re.search(r"^\s*def test", texts[name], re.MULTILINE):
        return posixpath.join(_tests_folder(packet), name)
    return paths[0] if paths else name


def _import_folders(module: str, text: str, user: str, packet: Packet) -> Iterable[str]:
    word = re.escape(module)
    homes = {module_of(folder): folder for folder in {*map(posixpath.dirname, packet.solution), _tests_folder(packet)}}
    for package, folder in [*homes.items(), ("", posixpath.dirname(user))]:
        prefix = re.escape(package)
        if re.search(rf"(from|import) {prefix}\.{word}\b|from {prefix or '[.]'} import .*\b{word}\b", text):
            yield folder


def _require_imports_to_hold(texts: Mapping[str, str], places: Mapping[str, str], packet: Packet) -> None:
    """Tests that were written beside the module import it by its bare name, and moving it would fail them."""
    for name, path in places.items():
        stem = posixpath.basename(path).removesuffix(".py")
        if path in packet.solution and module_of(path) != stem and stem not in packet.packages:
            bare = re.compile(rf"^\s*(?:from|import) {re.escape(stem)}\b", re.MULTILINE)
            if user := next((each for each in sorted(texts) if each != name and bare.search(texts[each])), None):
                raise InputError(f"{user} imports `{stem}`, but the task expects {name} at {path}.", ARRANGE)


def _called(name: str, paths: Iterable[str]) -> list[str]:
    return sorted({path for path in paths if posixpath.basename(path).lower() == name.lower()})


def _tests_folder(packet: Packet) -> str:
    return posixpath.commonpath([posixpath.dirname(path) for path in packet.model if is_test_path(path)] or ["tests"])


def _text(path: Path) -> str:
    with path.open("rb") as file:
        return file.read(_LARGEST_READ).decode("utf-8-sig", "replace")
