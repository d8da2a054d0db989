"""What files import, read by pattern: parsing a large suite would cost more than the rest of discovery."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable

from auditor.project.tree import Tree, folders_of, is_within

SOURCE_CONTAINERS = ("src", "lib", "source", "python")

_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\w[\w.]*)[ \t]+)?import[ \t]+(\([^()]*\)|[^\r\n#;]+)", re.MULTILINE)
_IMPORT_BY_STRING = re.compile(r"""(?:import_module\(|importorskip\(|run_module\(|-m["'],)\s*["'](\w[\w.]*)["']""")
_LISTED_NAME = re.compile(r"(?:^|[(,])\s*([\w.]+)")


def imported_names(tree: Tree, files: Iterable[str]) -> set[str]:
    """Every absolute dotted name that the files import, and the packages above it, the standard library aside."""
    names: set[str] = set()
    for file in files:
        text = tree.skim(file)
        names.update(_IMPORT_BY_STRING.findall(text))
        for package, listed in _IMPORT.findall(text):
            if package:
                names.add(package)
            names.update(f"{package}.{name}" if package else name for name in _LISTED_NAME.findall(listed))
    split = [name.split(".") for name in names if name.partition(".")[0] not in sys.stdlib_module_names]
    return {".".join(parts[:count]) for parts in split for count in range(1, len(parts) + 1)}


def module_name(path: str, root: str) -> str:
    """The dotted name of a file when `root` is on the import path."""
    relative = path if root == "." else path.removeprefix(root + "/")
    return relative.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def import_root(tree: Tree, path: str, imported: set[str], pythonpath: tuple[str, ...]) -> str:
    """The folder from which a source file imports by name."""
    folders = folders_of(path)
    packages = [folder for folder in folders if tree.is_package(folder)]
    possible = [
        folder
        for folder in (".", *folders)
        if folder in pythonpath or folder == "src" or not (packages and is_within(folder, packages[0]))
    ]
    for folder in possible:
        if module_name(path, folder).partition(".")[0] in imported:
            return folder
    for folder in reversed(possible):
        if folder != "." and (folder in pythonpath or folder.rpartition("/")[2] in SOURCE_CONTAINERS):
            return folder
    nameable = (root for root in possible if all(map(str.isidentifier, module_name(path, root).split(".")[:-1])))
    return next(nameable, possible[-1])
