"""What people pack by accident."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set

from auditor.classroom.intake.members import Member, Parts

ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")

_NAMES = frozenset(
    {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", "node_modules", ".ipynb_checkpoints"}
    | {".git", ".hg", ".svn", ".tox", ".nox", ".direnv", ".pixi", ".pytest_cache", ".mypy_cache", ".ruff_cache"}
)
_PARTS_OF_A_VENV = frozenset({"pyvenv.cfg", "bin", "lib", "lib64", "include", "share", "Scripts", "Lib", "Include"})
_USUAL_ENVIRONMENTS = (".venv", "venv", "env")
# Without its mark, which an upload or an ignore file may have lost, an environment is known by what lies in it.
_IN_AN_ENVIRONMENT = re.compile(
    r"/(?:pyvenv\.cfg|conda-meta|[Ll]ib(?:64)?/(?:(?:python|pypy)[\d.]+t?/)?site-packages"
    r"|Scripts/(?:python\.exe|activate\.bat|Activate\.ps1)|bin/(?:activate_this\.py|activate\.csh|python3\.\d+))/"
)


def is_litter(name: str) -> bool:
    return name in _NAMES or name.startswith("._")


def without_litter(members: Sequence[Member]) -> list[Member]:
    litter = litter_among({member.parts for member in members})
    kept = [member for member in members if member.parts and member.parts not in litter]
    return [member for member in kept if not (member.kind == "link" and _links_to_an_environment(member.parts))]


def litter_among(paths: Set[Parts]) -> set[Parts]:
    kept = {parts for parts in paths if not any(map(is_litter, parts))}
    environments = _environments(kept)
    # `python -m venv .` makes an environment of the project's own folder. Only its usual parts go then.
    projects = {
        parts[:depth]
        for parts in (kept if environments else ())
        if parts and parts[-1].endswith((".py", ".ipynb"))
        for depth in range(len(parts))
        if parts[:depth] in environments and (parts[depth] in ("tests", "test") or depth == len(parts) - 1)
    }
    gone = (environments - projects) | {(*project, part) for project in projects for part in _PARTS_OF_A_VENV}
    return {parts for parts in paths if parts not in kept or (gone and _is_below(parts, gone))}


def _environments(paths: Set[Parts]) -> set[Parts]:
    texts = (f"/{'/'.join(parts)}/" for parts in paths)
    marked = {
        tuple(text[: found.start()].split("/")[1:]) for text in texts if (found := _IN_AN_ENVIRONMENT.search(text))
    }
    scripts = (parts for parts in paths if parts[-2:] == ("bin", "activate"))
    return marked | {parts[:-2] for parts in scripts if (*parts[:-1], "python") in paths}


def _links_to_an_environment(link: Parts) -> bool:
    return link[-1] in _USUAL_ENVIRONMENTS or (link[-2:-1] == ("bin",) and link[-1].startswith("python"))


def _is_below(parts: Parts, folders: set[Parts]) -> bool:
    return any(parts[:depth] in folders for depth in range(len(parts) + 1))
