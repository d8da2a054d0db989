"""Listing a zip."""

from __future__ import annotations

import contextlib
import functools
import io
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from auditor.classroom.intake.limits import SLIM_DOWN, Limits, Refusal
from auditor.classroom.intake.members import Kind, Member, decode_name, split_name

_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_UNICODE_PATH_FIELD = 0x7075
_INDEX_ENTRY = b"PK\x01\x02"
_INDEX_BYTES_PER_ENTRY = 1024


class _CountingFile(io.FileIO):
    """zipfile reads the whole index at once and is slow to parse it, so its entries are counted on the way in."""

    limits: Limits | None = None

    def read(self, size: int | None = -1, /) -> bytes:
        if self.limits and size and size > max(self.limits.entries * _INDEX_BYTES_PER_ENTRY, 2**20):
            raise Refusal("has an index too large for any project", SLIM_DOWN)
        data = super().read(size)
        if self.limits and data.startswith(_INDEX_ENTRY):
            self.limits.check_entries(data.count(_INDEX_ENTRY))
        return data


@contextlib.contextmanager
def open_zip(path: Path, limits: Limits) -> Iterator[list[Member]]:
    with _CountingFile(path) as file:
        file.limits = limits
        with zipfile.ZipFile(file) as archive:
            file.limits = None
            yield [_member(archive, info, place) for place, info in enumerate(archive.infolist())]


def _member(archive: zipfile.ZipFile, info: zipfile.ZipInfo, place: int) -> Member:
    name = _name(info)
    if info.flag_bits & _ENCRYPTED:
        raise Refusal("is encrypted", "Pack it again without a password.")
    # zipfile puts no bound on the memory that one read takes with the other methods.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal(f"packs {name!r} with a method other than the usual Deflate")
    mode = info.external_attr >> 16
    kind: Kind = "file"
    if name.endswith(("/", "\\")) or stat.S_ISDIR(mode):
        kind = "folder"
    elif stat.S_ISLNK(mode):
        kind = "link"
    elif stat.S_IFMT(mode) in (stat.S_IFCHR, stat.S_IFBLK, stat.S_IFIFO, stat.S_IFSOCK):
        raise Refusal(f"holds a device or pipe: {name!r}")
    content = functools.partial(archive.open, info)
    return Member(split_name(name), kind, info.file_size, bool(mode & stat.S_IXUSR), place, content)


def _name(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & _NAMED_IN_UTF8:
        return info.orig_filename
    raw = info.orig_filename.encode("cp437")
    fields = info.extra
    while len(fields) >= 4:  # Some Windows tools give the true name in an extra field.
        kind, length = struct.unpack_from("<HH", fields)
        if kind == _UNICODE_PATH_FIELD and fields[5:9] == struct.pack("<I", zlib.crc32(raw)):
            return decode_name(fields[9 : 4 + length] or raw)
        fields = fields[4 + length :]
    return decode_name(raw)
