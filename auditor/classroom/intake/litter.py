"""What people pack by accident."""

from __future__ import annotations

from collections.abc import Sequence

from auditor.classroom.intake.members import Member, Parts

ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")

_NAMES = frozenset(
    {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", "node_modules"}
    | {".git", ".hg", ".svn", ".tox", ".nox", ".direnv", ".pixi", ".pytest_cache", ".mypy_cache", ".ruff_cache"}
)
_PARTS_OF_A_VENV = frozenset({"pyvenv.cfg", "bin", "lib", "lib64", "include", "share", "Scripts", "Lib", "Include"})


def is_litter(name: str) -> bool:
    return name in _NAMES or name.startswith("._")


def without_litter(members: Sequence[Member]) -> list[Member]:
    kept = [member for member in members if member.parts and not any(map(is_litter, member.parts))]
    environments = _environments(kept)
    # `python -m venv .` makes an environment of the project's own folder. Only its usual parts go then.
    projects = {
        member.parts[:depth]
        for member in kept
        if member.parts[-1].endswith(".py")
        for depth in range(len(member.parts))
        if member.parts[:depth] in environments and member.parts[depth] in ("tests", "test")
    }
    gone = (environments - projects) | {(*project, part) for project in projects for part in _PARTS_OF_A_VENV}
    return [member for member in kept if not _is_below(member.parts, gone)] if gone else kept


def _environments(members: Sequence[Member]) -> set[Parts]:
    paths = {member.parts for member in members}
    marked = {parts[: parts.index(mark)] for parts in paths for mark in ENVIRONMENT_MARKS if mark in parts}
    scripts = (parts for parts in paths if parts[-2:] == ("bin", "activate"))
    return marked | {parts[:-2] for parts in scripts if (*parts[:-1], "python") in paths}


def _is_below(parts: Parts, folders: set[Parts]) -> bool:
    return any(parts[:depth] in folders for depth in range(len(parts) + 1))
