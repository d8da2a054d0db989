"""Unpacking an export. Unlike a submission's archive, it is not refused whole for what one person put in it."""

from __future__ import annotations

import filecmp
import itertools
import os
import shutil
from pathlib import Path

from auditor.classroom.batch.entry import is_archive_name, without_archive_suffix
from auditor.classroom.intake.limits import Limits, Refusal
from auditor.classroom.intake.litter import ENVIRONMENT_MARKS, is_litter, without_litter
from auditor.classroom.intake.members import MAX_NAME, Member, decode_name, destination
from auditor.classroom.intake.unpacking import explained, open_archive
from auditor.core import CannotAudit, InputError

Faults = dict[Path, str]  # by the path of what could not be unpacked

_EXPORT_LIMITS = Limits(entries=2_000_000, size=256 * 1024**3, size_at_any_growth=8 * 1024**3)


def spread(archive: Path, target: Path) -> Faults:
    """Unpacks into the new folder `target`."""
    target.mkdir()
    faults: Faults = {}
    with explained(archive), open_archive(archive, _EXPORT_LIMITS) as listed:
        members = _worth_unpacking(listed)
        size = sum(member.size for member in members if member.size <= Limits.size)
        _EXPORT_LIMITS.check_size(size, archive.stat().st_size)
        if size > shutil.disk_usage(target).free:
            raise CannotAudit(f"There is no room to unpack {archive.name}.", "Set TMPDIR to another folder.")
        # Links come last, so that nothing is written through one.
        for member in sorted(members, key=lambda member: (member.kind == "link", member.position)):
            path = target.joinpath(*member.parts)
            try:
                with explained(Path(path.name)):
                    _write(member, path, target)
            except InputError as error:
                faults[path] = error.cause
    return faults


def _worth_unpacking(listed: list[Member]) -> list[Member]:
    """Litter goes, but the folder that it was in stays: it may be all that somebody handed in."""
    kept = without_litter(listed)
    paths = {member.parts for member in kept}
    for member in listed:
        clean = tuple(itertools.takewhile(lambda part: not is_litter(part), member.parts))
        if clean == member.parts:
            # Of an environment, only the mark by which it is known.
            ends = [place + 1 for place, part in enumerate(clean) if part in ENVIRONMENT_MARKS]
            clean = clean[: ends[0]] if ends else ()
        if clean and clean not in paths:
            paths.add(clean)
            kept.append(member if clean == member.parts else Member(clean, "folder", 0, False, 0, member.open))
    return kept


def _write(member: Member, path: Path, top: Path) -> None:
    if member.kind == "link":
        _link(member, path, top)
    elif member.kind == "folder":
        path.mkdir(parents=True, exist_ok=True)
    else:
        Limits().check_depth(len(member.parts))
        path.parent.mkdir(parents=True, exist_ok=True)
        free = _free_name(path)
        with free.open("xb") as file:
            Limits().check_size(member.size, member.size)
            with member.open() as content:
                shutil.copyfileobj(content, file)
        if member.executable:
            free.chmod(0o755)
        if free != path and not is_archive_name(path.name):
            is_same = filecmp.cmp(path, free, shallow=False)
            free.unlink()
            if not is_same:
                raise Refusal("is in the export twice, with different contents")


def _free_name(path: Path) -> Path:
    """A zip can hold two archives of one name, and they may be two people's."""
    stem = without_archive_suffix(path.name)
    others = (path.with_name(f"{stem} ({number}){path.name[len(stem) :]}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], others) if not os.path.lexists(each))


def _link(member: Member, path: Path, top: Path) -> None:
    if os.path.realpath(path.parent) != str(path.parent):
        raise Refusal("lies below a link")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with member.open() as content:
            leads_to = destination(member.parts, decode_name(content.read(MAX_NAME)))
    except Refusal:
        leads_to = member.parts  # A link to itself leads nowhere, and its name still shows.
    path.symlink_to(os.path.relpath(top.joinpath(*leads_to), path.parent))
