"""Which files of a hand-in are the task's solution, and where the task expects them."""

from __future__ import annotations

import ast
import posixpath
from collections.abc import Set

from auditor.classroom.intake.draft import ARRANGE, Draft, parsed
from auditor.classroom.intake.imports import imports_of
from auditor.classroom.packets.model import Packet, module_of
from auditor.core import InputError


def homes(draft: Draft, packet: Packet) -> set[str]:
    """The folders in which the solution lies as it does in the starter."""
    endings = [f"/{path.removeprefix('src/')}" for path in packet.solution]
    found = (f"/{path}".removesuffix(end) for path in draft.sources for end in endings if f"/{path}".endswith(end))
    return {home.removesuffix("/src").removeprefix("/") for home in found}


def is_in_place(draft: Draft, packet: Packet) -> bool:
    """Whether the task's import names lead to the hand-in's own code as it lies."""
    wanted = set(map(module_of, entry_points(packet)))
    # In any folder, since settings or a conftest may put that on the import path.
    in_a_package = (not packet.packages.isdisjoint(path.split("/")[:-1]) for path in draft.sources)
    return any(in_a_package) or not wanted.isdisjoint(map(module_of, draft.sources))


def entry_points(packet: Packet) -> dict[str, set[str]]:
    """The files that a solution cannot do without, each with the public names that it defines."""
    paths = {module_of(path): path for path in packet.solution}
    offered: dict[str, set[str]] = {}
    for module, _, name in (entry.partition(":") for entry in packet.task.public):
        if module in paths:
            offered.setdefault(paths[module], set()).add(name)
    defining = {path: own for path, names in offered.items() if (own := names & defined(parsed(packet.solution[path])))}
    modules = [path for path in packet.solution if not path.endswith("__init__.py")] or packet.solution
    return defining or offered or {path: set() for path in modules}


def find_solution(draft: Draft, packet: Packet) -> dict[str, str]:
    """For a solution that is not in its place: where each of its files belongs, by name or else by content."""
    places: dict[str, str] = {}
    wanted = entry_points(packet)
    for place, names in wanted.items():
        stem = module_of(place).rpartition(".")[2]
        found = [path for path in draft.sources if posixpath.basename(path).lower() == f"{stem}.py".lower()]
        if not found and (names or len(wanted) == 1):
            found = _by_content(draft, place, names)
        if len({draft.read(path) for path in found}) > 1:
            raise InputError(f"Both {found[0]} and {found[1]} could be {place}.", "Remove the one that does not count.")
        for path in found:
            if places.setdefault(path, place) != place:
                raise InputError(f"{path} has what the task expects in {places[path]} and in {place}.", ARRANGE)
    return places


def defined(tree: ast.Module) -> set[str]:
    return {node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)}


def _by_content(draft: Draft, place: str, names: Set[str]) -> list[str]:
    imported = _imported(draft)
    offered = {path: defined(draft.tree(path)) for path in draft.sources}
    found = [path for path, own in offered.items() if (own & names if names else own)]
    used = [path for path in found if any(f".{module_of(path)}".endswith(f".{name}") for name in imported)]
    if module_of(place) in imported:  # What the tests import beside the task's module is a helper, such as an oracle.
        found = [path for path in found if path not in used or module_of(path) == module_of(place).partition(".")[0]]
    elif used:
        found = used
    if not names and len(found) > 1:  # The others may be its helpers.
        helpers = {name for path in found for name in imports_of(draft.tree(path), path)}
        found = [path for path in found if module_of(path) not in helpers]
    return found


def _imported(draft: Draft) -> set[str]:
    return {name for path in draft.ending(".py") for name in imports_of(draft.tree(path), path)}
