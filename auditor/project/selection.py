"""Narrows the layout to the source that the caller or the settings name."""

from __future__ import annotations

import difflib
import os
import posixpath
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from auditor.core import InputError
from auditor.project.layout import Layout, is_project_folder
from auditor.project.settings import MutmutPaths, Settings
from auditor.project.suite import has_test_name
from auditor.project.tree import Tree, folders_of, is_within


def select_sources(
    tree: Tree, layout: Layout, option: Sequence[str], settings: Settings, mutmut: MutmutPaths
) -> tuple[list[str], list[str], str]:
    """The source files, those that the tree's own settings leave out, and why these."""
    requests = (("--source", option), ("[tool.audit]", settings.source), (mutmut.origin, mutmut.source))
    origin, names = next(((origin, names) for origin, names in requests if names), ("", ()))
    paths = [path for name in names for path in _locate(tree, layout, name, origin, from_caller=bool(option))]
    found = sorted({file for path in paths for file in _sources_at(tree, layout, path, origin)}) or layout.sources
    if not found:
        what = "only tests and build scripts" if tree.python_files else "no Python files"
        raise InputError(
            f"There is no Python source to audit in {tree.root}: it holds {what}.",
            "Give the project's root, which holds both the code and its tests, or name the code with --source.",
        )

    only = () if option or settings.source else mutmut.only
    excluded = settings.exclude + mutmut.exclude
    named_outright = set(paths if option else ())
    kept = [
        file
        for file in found
        if file in named_outright or (not _matches(file, excluded) and (not only or _matches(file, only)))
    ]
    if not kept:
        raise InputError(
            "The project's settings exclude every source file.",
            "Loosen `exclude` in [tool.audit], or mutmut's `do_not_mutate` and `only_mutate`.",
        )
    reason = f"from {origin}" if origin else layout.reason
    # A `source` setting hides code as well as `exclude` does. Only the caller's --source changes what the work is.
    dropped = sorted({*found, *(() if option else layout.sources)}.difference(kept))
    return kept, dropped, f"{reason}; {len(dropped)} excluded by the settings" if dropped else reason


def fewest_paths(sources: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    """The sources by their folders, wherever a folder holds none of the `others`."""
    mixed = {folder for file in others for folder in folders_of(file)} | {"src", "lib"}
    labels = (next((folder for folder in folders_of(file) if folder not in mixed), file) for file in sources)
    return tuple(dict.fromkeys(labels))


def _locate(tree: Tree, layout: Layout, name: str, origin: str, *, from_caller: bool) -> list[str]:
    bases = (tree.root, Path()) if from_caller else (tree.root,)
    places = [Path(os.path.realpath(base / os.path.expanduser(name))) for base in bases]
    existing = [place for place in places if os.path.exists(place)]
    for place in existing:
        if place.is_relative_to(tree.root):
            return [place.relative_to(tree.root).as_posix()]
    if existing:
        raise InputError(
            f"{origin} names {name}, which lies outside {tree.root}.",
            "Audit a folder that holds both the code and its tests.",
        )
    known = sorted({path for file in tree.python_files for path in (*folders_of(file), file)})
    matching = [path for path in known if fnmatchcase(path, name)]
    outside_suite = {path for file in set(tree.python_files) - set(layout.suite) for path in (*folders_of(file), file)}
    # A pattern reaches into the suite only where it matches nothing else.
    if chosen := [p for p in matching if p in outside_suite] or [p for p in matching if not has_test_name(p)]:
        return chosen
    as_path = name.removesuffix(".py").replace(".", "/")
    nearest = [path for path in known if f"/{path}".removesuffix(".py").endswith(f"/{as_path}")]
    nearest = nearest or difflib.get_close_matches(name, known, n=1)
    guess = f"Did you mean {nearest[0]}? " if nearest else ""
    raise InputError(
        f"{origin} names {name}, which does not exist in {tree.root}.",
        f"{guess}Give a file or folder, relative to the project's root.",
    )


def _sources_at(tree: Tree, layout: Layout, path: str, origin: str) -> list[str]:
    inside = [file for file in tree.python_files if is_within(file, path)]
    if inside == [path]:
        return inside
    if is_project_folder(tree, path):
        found = [file for file in layout.sources if is_within(file, path)]
    else:
        suite = set(layout.suite)
        visible = [file for file in inside if "/." not in file.removeprefix(path)]
        found = [file for file in visible if file not in suite]
        # Naming a folder that we took for part of the suite overrules us.
        found = found or [file for file in visible if not has_test_name(file) and tree.skim(file).strip()]
    if not found:
        raise InputError(
            f"{origin} names {path}, which holds no Python source{' besides tests' if inside else ''}.",
            "Name the code under test: a .py file, or a folder of them.",
        )
    return found


def _matches(file: str, patterns: Iterable[str]) -> bool:
    """A pattern names a file or one of its folders, and `*` also crosses "/"."""
    paths = (*folders_of(file), file)
    cleaned = [posixpath.normpath(pattern.replace("\\", "/")) for pattern in patterns]
    return any(
        path == pattern or fnmatchcase(path, pattern) or fnmatchcase(f"/{path}", pattern)
        for pattern in cleaned
        for path in paths
    )
