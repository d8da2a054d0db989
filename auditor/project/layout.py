"""Tells the code under test from the suite and from the project's housekeeping, with no configuration."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass

from auditor.project.config_files import toml_table
from auditor.project.imports import imported_names, module_name
from auditor.project.migrations import find_migrations
from auditor.project.pytest_config import PytestConfig
from auditor.project.suite import find_suite
from auditor.project.tree import Tree, folders_of, is_within

_BUILD_SCRIPTS = frozenset(
    {"setup.py", "noxfile.py", "toxfile.py", "fabfile.py", "dodo.py", "pavement.py", "versioneer.py", "ez_setup.py"}
    | {"hatch_build.py", "pdm_build.py", "conanfile.py"}
)
_SIDE_FILES = _BUILD_SCRIPTS | {
    *("tasks.py", "manage.py", "conf.py", "build.py", "runtests.py", "run_tests.py"),
    *("bench.py", "benchmark.py", "benchmarks.py", "example.py", "examples.py", "demo.py"),
}
_OUTPUT_FOLDERS = frozenset({"build", "_build", "dist", "htmlcov"})
_SIDE_FOLDERS = _OUTPUT_FOLDERS | {
    *("doc", "docs", "docs_src", "documentation", "site", "notebooks", "example", "examples", "sample", "samples"),
    *("demo", "demos", "bench", "benches", "benchmark", "benchmarks", "asv_bench", "perf", "profiling", "fuzz"),
    *("script", "scripts", "bin", "tools", "tasks", "ci", "dev", "devtools", "misc", "testing", "fixtures"),
    *("vendor", "third_party", "stubs", "typings", "migrations", "alembic"),
}
# Tests import these to exercise the library with them.
_SHOWCASE_FOLDERS = frozenset(
    {"example", "examples", "demo", "demos", "docs_src", "bench", "benches", "benchmark", "benchmarks"}
)


@dataclass(frozen=True)
class Layout:
    sources: list[str]
    suite: list[str]
    reason: str
    migrations: frozenset[str] = frozenset()


def find_layout(tree: Tree, config: PytestConfig) -> Layout:
    files = [file for file in tree.python_files if not _is_out_of_sight(tree, file)]
    suite = find_suite(tree, files, config)
    migrations = frozenset(find_migrations(tree, [file for file in files if file not in suite]))
    rest = [file for file in files if file not in suite and file not in migrations]
    shipped = _shipped_names(tree)
    has_src = any(is_within(file, "src") for file in rest)
    side = {file: home for file in rest if (home := _side_home(tree, file, has_src, shipped))}
    sources = {file for file in rest if file not in side}

    if used := _used_side_files(tree, side, suite, sources, config):
        # Where the project lists what it ships, anything else that the tests import is there to help them.
        ships_sources = any(not shipped.isdisjoint(file.removesuffix(".py").split("/")) for file in sources)
        showcases = {file for file in used if sources and posixpath.basename(side[file]) in _SHOWCASE_FOLDERS}
        helpers = used if ships_sources else showcases
        suite |= helpers
        sources |= used - helpers
    if not sources:
        last_resort = [file for file in side if posixpath.basename(file) not in _BUILD_SCRIPTS]
        return Layout(last_resort, sorted(suite), "the only Python code outside the tests", migrations)
    return Layout(sorted(sources), sorted(suite), _describe(tree, sources), migrations)


def is_project_folder(tree: Tree, folder: str) -> bool:
    marks = ("pyproject.toml", "setup.py")
    return folder in ("", ".") or (not tree.is_package(folder) and any(f"{folder}/{mark}" in tree for mark in marks))


def _is_out_of_sight(tree: Tree, file: str) -> bool:
    """Hidden files, installed packages and build output, which pytest does not search either."""
    if any(part.startswith(".") or part == "site-packages" for part in file.split("/")):
        return True
    return any(
        posixpath.basename(folder) in _OUTPUT_FOLDERS
        and not tree.is_package(folder)
        and posixpath.dirname(file) != folder
        and is_project_folder(tree, posixpath.dirname(folder))
        for folder in folders_of(file)
    )


def _side_home(tree: Tree, file: str, has_src: bool, shipped: set[str]) -> str | None:
    """The file or folder that marks a file as housekeeping. Names count only at the top of a project."""
    top = file.partition("/")[0]
    if top.removesuffix(".py") in shipped:
        return None
    for path in (*folders_of(file), file):
        parent, name = posixpath.split(path)
        if name.lower() in (_SIDE_FILES if path == file else _SIDE_FOLDERS) and is_project_folder(tree, parent):
            return path
    return top if has_src and top != "src" and not tree.is_package(top) else None


def _used_side_files(
    tree: Tree, side: dict[str, str], suite: set[str], sources: set[str], config: PytestConfig
) -> set[str]:
    """The housekeeping files that the tests reach, directly or through other code."""
    if not side:
        return set()
    suite_text = "\n".join(tree.skim(file) for file in suite)
    taken = {part for file in sources | suite for part in file.removesuffix(".py").split("/")}

    def is_mentioned(name: str) -> bool:
        return f'{name}"' in suite_text or f"{name}'" in suite_text

    def is_used(file: str, imported: set[str]) -> bool:
        home = side[file]
        if module_name(home if tree.is_package(home) else file, posixpath.dirname(home) or ".") in imported:
            return True
        for folder in folders_of(file):
            name = module_name(file, folder)
            is_imported = name in imported and name.partition(".")[0] not in taken
            if is_imported and (folder in config.pythonpath or is_mentioned(posixpath.basename(folder))):
                return True
        return False

    names = {file: posixpath.basename(file) for file in side}
    run_as_scripts = {
        file
        for file, name in names.items()
        if name not in _BUILD_SCRIPTS
        and name.removesuffix(".py") not in taken
        and any(is_mentioned(before + name) for before in "\"'/")
    }
    used = set(run_as_scripts)
    readers = suite | sources | run_as_scripts
    while readers:
        imported = imported_names(tree, readers)
        readers = {file for file in side if file not in used and is_used(file, imported)}
        used |= readers
    return used


def _shipped_names(tree: Tree) -> set[str]:
    """The top-level names that the project's packaging lists outright."""
    listings = [path for path in tree.entries if path.endswith(".egg-info/top_level.txt") and path.count("/") <= 2]
    names = {name for path in listings if tree.has_file(path) for name in tree.skim(path).split()}
    setuptools = toml_table(tree, "pyproject.toml", "tool", "setuptools") or {}
    for key in ("packages", "py-modules"):
        if isinstance(listed := setuptools.get(key), list):
            names.update(str(name).partition(".")[0] for name in listed)
    # Automatic package discovery sweeps these up by accident.
    return names - {"doc", "docs", "example", "examples", "benchmarks", "build", "dist", "tests"}


def _describe(tree: Tree, sources: set[str]) -> str:
    tops = {file.partition("/")[0] for file in sources}
    if tops in ({"src"}, {"lib"}):
        return f"{tops.pop()} layout"
    if len(sources) == 1 and "/" not in min(sources):
        return "single module"
    if all(top in sources or tree.is_package(top) for top in tops):
        return "flat layout"
    return "the Python code outside the tests"
