"""From a hand-in's files to a project. One that is laid out as the task expects stays as it is."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from auditor.classroom.intake.aliases import mend_imports
from auditor.classroom.intake.draft import ARRANGE, Draft
from auditor.classroom.intake.imports import imports_of
from auditor.classroom.intake.placing import drop_copy_numbers, place, tests_folder
from auditor.classroom.intake.roots import SETTINGS
from auditor.classroom.intake.separating import separate
from auditor.classroom.intake.solution import find_solution, is_in_place
from auditor.classroom.intake.unittest_habits import mend_unittest_habits
from auditor.classroom.packets.model import BRIEF_FILE, Packet, is_test_path, module_of
from auditor.core import InputError


def arrange(draft: Draft, loose: Sequence[str], packet: Packet | None) -> None:
    """`loose` are files that came beside an archive. Where there are no folders, all files are loose."""
    loose = drop_copy_numbers(draft, loose if draft.has_folders else _at_the_root(draft))
    before = set(draft.files)
    separate(draft, packet)
    loose = [name for name in _at_the_root(draft) if name in loose or name not in before]
    supplied = _follow_the_task(draft, loose, packet) if packet else {}
    if moved := [f"{origin} as {path}" for path, origin in draft.origins.items()]:
        draft.notes.append(f"Placed {', '.join(sorted(moved))}.")
    mend_imports(draft, packet)
    mend_unittest_habits(draft)
    if supplied:
        draft.files |= supplied
        draft.notes.append(f"From the starter: {', '.join(supplied)}.")


def _follow_the_task(draft: Draft, loose: Sequence[str], packet: Packet) -> dict[str, bytes]:
    """Returns what the starter supplies: whoever uploads single files leaves out those that they did not change."""
    moves = {} if is_in_place(draft, packet) else find_solution(draft, packet)
    for path, target in moves.items():
        _move_solution(draft, path, target, packet)
    has_solution = is_in_place(draft, packet)
    is_whole = draft.has_folders and not moves and (has_solution or not any(map(is_test_path, _at_the_root(draft))))
    loose = [name for name in _at_the_root(draft) if name in loose or not is_whole]
    if not draft.has_folders and not draft.ending(".py") and set(loose) - {*packet.starter, BRIEF_FILE}:
        files, wanted = ", ".join(list(draft.files)[:8]), ", ".join(packet.solution)
        raise InputError(f"None of its files ({files}) has Python code, as {wanted} would.", ARRANGE)
    place(draft, loose, packet, tests_stay=has_solution and not is_whole and _tests_stay(draft, packet))
    if is_whole:
        return {}
    left_out = set() if has_solution else set(packet.solution)
    tests = [path for path in draft.ending(".py") if is_test_path(path)]
    if any(not path.startswith(tests_folder(packet)) for path in tests) or any(
        name in draft.files for name in SETTINGS
    ):
        left_out.update(SETTINGS)  # The starter's would hide their tests, or overrule their settings.
    held = {module_of(path) for path in draft.files}
    return {path: data for path, data in packet.starter.items() if path not in left_out and module_of(path) not in held}


def _move_solution(draft: Draft, path: str, target: str, packet: Packet) -> None:
    folder, name = posixpath.split(path)
    imported = imports_of(draft.tree(path), path)
    package = module_of(folder)
    if f"{folder}/__init__.py" in draft.files and any(each.startswith(f"{package}.") for each in imported):
        raise InputError(f"{path} depends on the package {package}, but the task expects it at {target}.", ARRANGE)
    for user in draft.ending(".py"):
        text = draft.text(user)
        names_the_package = any(each in text for each in packet.packages - {name.removesuffix(".py")})
        if user != path and not names_the_package and re.search(rf"""["'/]{re.escape(name)}["']""", text):
            raise InputError(f"{user} opens {name} by its path, but the task expects it at {target}.", ARRANGE)
    draft.move(path, target)
    for helper in imported if folder else ():
        if f"{folder}/{helper}.py" in draft.files:
            draft.move(f"{folder}/{helper}.py", f"{helper}.py")


def _tests_stay(draft: Draft, packet: Packet) -> bool:
    """Whether they were evidently run at the root, so that paths in them or in their JUnit file depend on it."""
    settings = [draft.text(name) for name in SETTINGS if name in draft.files]
    if packet.task.kind == "tests-only" or any("testpaths" in text for text in settings):
        return False
    stems = [name.removesuffix(".py") for name in _at_the_root(draft) if is_test_path(name)]
    return draft.has_folders or any(
        f'classname="{stem}' in draft.text(xml) for xml in draft.ending(".xml") for stem in stems
    )


def _at_the_root(draft: Draft) -> list[str]:
    return [path for path in draft.ending("") if "/" not in path]
