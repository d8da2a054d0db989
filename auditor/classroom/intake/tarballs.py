"""Listing a tarball, plain or compressed."""

from __future__ import annotations

import contextlib
import dataclasses
import importlib
import io
import stat
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

from auditor.classroom.intake.limits import Limits, Refusal
from auditor.classroom.intake.members import Member, Parts, decode_name, split_name

_COMPRESSORS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ\0": "lzma"}
_LARGEST_READ = 1024**2


class _Metered:
    """The decompressed stream. Skipping content costs as much as reading it, so both count."""

    def __init__(self, stream: IO[bytes], limits: Limits, packed: int) -> None:
        self._stream, self._limits, self._packed = stream, limits, packed
        self.tell = stream.tell

    def read(self, size: int) -> bytes:
        if not 0 <= size <= _LARGEST_READ:  # tarfile reads an extended header whole, whatever size it claims.
            raise tarfile.ReadError("oversized header")
        data = self._stream.read(size)
        self._limits.check_size(self.tell(), self._packed)
        return data

    def seek(self, position: int) -> int:
        self._limits.check_size(position, self._packed)
        return self._stream.seek(position)

    def seekable(self) -> bool:
        return True


def is_tarball(start: bytes) -> bool:
    return _is_plain(start) or start.startswith(tuple(_COMPRESSORS))


@contextlib.contextmanager
def open_tarball(path: Path, start: bytes, limits: Limits) -> Iterator[list[Member]]:
    plain = _is_plain(start)
    # Imported late, since some builds of Python lack bz2 or lzma.
    module = "io" if plain else next(name for magic, name in _COMPRESSORS.items() if start.startswith(magic))
    with importlib.import_module(module).open(path, "rb") as stream:
        metered = _Metered(stream, limits, path.stat().st_size)
        with tarfile.TarFile(fileobj=cast(IO[bytes], metered), encoding="utf-8") as archive:
            members: list[Member] = []
            latest: dict[Parts, Member] = {}
            for info in archive:
                members.append(_member(archive, info, latest))
                latest[members[-1].parts] = members[-1]
                limits.check_entries(len(members))
                if info.size < 0 or archive.offset <= info.offset:  # tarfile would go round in circles.
                    raise tarfile.ReadError("negative size")
            # tarfile takes a damaged header for the end, and a checksum comes only at the true end of the stream.
            metered.seek(archive.offset)
            if metered.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise tarfile.ReadError("it breaks off before its end")
            while metered.read(_LARGEST_READ):
                pass
            yield members


def _is_plain(start: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(start[: tarfile.BLOCKSIZE], "utf-8", "surrogateescape")
    except tarfile.HeaderError:
        return False
    return True


def _member(archive: tarfile.TarFile, info: tarfile.TarInfo, earlier: dict[Parts, Member]) -> Member:
    name, link = (decode_name(text.encode("utf-8", "surrogateescape")) for text in (info.name, info.linkname))
    parts = split_name(name)
    if info.islnk():
        if original := earlier.get(split_name(link)):
            return dataclasses.replace(original, parts=parts)
        raise Refusal(f"holds a link to a file that it lacks: {name!r} points to {link!r}")
    if info.issym():
        return Member(parts, "link", 0, False, info.offset, lambda: io.BytesIO(link.encode()))
    if info.isdir():
        return Member(parts, "folder", 0, False, info.offset, io.BytesIO)
    if not info.isreg():
        raise Refusal(f"holds a device or pipe: {name!r}")
    executable = bool(info.mode & stat.S_IXUSR)
    return Member(parts, "file", info.size, executable, info.offset, lambda: cast(IO[bytes], archive.extractfile(info)))
