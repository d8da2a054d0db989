"""Unpacking an archive that may be hostile. Its whole listing is checked before anything is written."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from auditor.classroom.intake.limits import REPACK, Limits, Refusal
from auditor.classroom.intake.litter import without_litter
from auditor.classroom.intake.members import MAX_NAME, Member, Parts, decode_name, destination
from auditor.classroom.intake.tarballs import is_tarball, open_tarball
from auditor.classroom.intake.zips import open_zip
from auditor.core import CannotAudit, InputError

_CHUNK = 256 * 1024
_DAMAGE: tuple[type[Exception], ...] = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, struct.error),
    *(OSError, EOFError, ValueError, IndexError, OverflowError, NotImplementedError, RecursionError),
)
with contextlib.suppress(ImportError):
    from lzma import LZMAError

    _DAMAGE += (LZMAError,)
_OUR_TROUBLE = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EMFILE, errno.ENFILE, errno.ENOMEM)
_USUAL_LIMITS = Limits()


def unpack(archive: Path, target: Path, limits: Limits = _USUAL_LIMITS) -> None:
    """Unpack a zip or tarball, without its litter, into a new or empty folder. A refusal leaves no folder."""
    target.mkdir(parents=True, exist_ok=True)
    if any(target.iterdir()):
        raise ValueError(f"{target} is not empty")
    try:
        with explained(archive), open_archive(archive, limits.for_listing()) as listed:
            members = {member.parts: member for member in without_litter(listed)}  # A later copy replaces an earlier.
            _write(list(members.values()), target, limits, archive.stat().st_size)
    except BaseException:
        shutil.rmtree(target, ignore_errors=True)
        raise


def open_archive(archive: Path, limits: Limits) -> AbstractContextManager[list[Member]]:
    with archive.open("rb") as file:
        start = file.read(tarfile.BLOCKSIZE)
    if is_tarball(start):  # First, since a plain tarball that ends in a zip passes for one.
        return open_tarball(archive, start, limits)
    if start.startswith(b"PK") or zipfile.is_zipfile(archive):
        return open_zip(archive, limits)
    raise Refusal("is neither a zip nor a tarball", "Give a folder, a zip, or a tar file (plain, gz, bz2 or xz).")


@contextlib.contextmanager
def explained(archive: Path) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise InputError(f"{archive.name} {refusal.fault}.", refusal.remedy) from None
    except ImportError as error:
        raise CannotAudit(f"This Python cannot decompress {archive.name}: {error}.", REPACK) from error
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.errno in _OUR_TROUBLE:
            raise CannotAudit(
                f"Cannot unpack {archive.name}: {error.strerror}.", "Free some space, or set TMPDIR to another folder."
            ) from error
        if isinstance(error, OSError) and error.filename:
            remedy = "Check that it exists and is readable." if error.filename == str(archive) else REPACK
            raise InputError(f"Cannot unpack {archive.name}: {error.strerror}.", remedy) from error
        raise InputError(f"{archive.name} is corrupt: {error}.", f"Get a new copy. {REPACK}") from error


def _write(members: list[Member], target: Path, limits: Limits, packed: int) -> None:
    files = sorted((member for member in members if member.kind == "file"), key=lambda member: member.position)
    if not files:
        raise Refusal("holds no files of a project")
    limits.check_size(sum(member.size for member in files), packed)
    folders = _folders(members, limits)
    links = {member.parts: _destination_of(member) for member in members if member.kind == "link"}
    for parts in sorted(folders):
        target.joinpath(*parts).mkdir(exist_ok=True)
    _write_files(files, target, limits, packed)
    # Links come last, so nothing is written through one. Each is respelled to climb real folders only and then
    # descend, so no chain of them leads out either.
    for parts, leads_to in links.items():
        link = target.joinpath(*parts)
        link.symlink_to(os.path.relpath(target.joinpath(*leads_to), link.parent), leads_to in folders)


def _folders(members: list[Member], limits: Limits) -> set[Parts]:
    """Also those that the archive only implies."""
    others = {member.parts for member in members if member.kind != "folder"}
    folders: set[Parts] = set()
    for member in members:
        parts = member.parts if member.kind == "folder" else member.parts[:-1]
        limits.check_depth(len(parts))
        while parts and parts not in folders:
            if parts in others:
                raise Refusal(f"uses {'/'.join(parts)!r} both as a folder and as a file or link")
            folders.add(parts)
            parts = parts[:-1]
        limits.check_entries(len(folders) + len(others))
    return folders


def _destination_of(link: Member) -> Parts:
    with link.open() as content:
        return destination(link.parts, decode_name(content.read(MAX_NAME)))


def _write_files(files: list[Member], target: Path, limits: Limits, packed: int) -> None:
    written = 0
    copies: dict[int, Path] = {}  # Going back in a compressed stream for a hard link would decompress it all again.
    for member in files:
        path = target.joinpath(*member.parts)
        copy = copies.get(member.position)
        with copy.open("rb") if copy else member.open() as content, path.open("wb") as file:
            while chunk := content.read(_CHUNK):
                written += len(chunk)
                limits.check_size(written, packed)
                file.write(chunk)
        copies[member.position] = path
        if member.executable:
            path.chmod(0o755)
