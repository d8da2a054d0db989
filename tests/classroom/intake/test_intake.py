"""Folders and archives as people hand them in, and as nobody should."""

import contextlib
import errno
import gzip
import io
import os
import random
import stat
import struct
import sys
import tarfile
import zipfile
import zlib
from pathlib import Path

import pytest

from auditor.classroom.intake import unpacking
from auditor.classroom.intake.limits import Limits, Refusal
from auditor.classroom.intake.members import Member, destination, split_name
from auditor.classroom.intake.roots import find_root
from auditor.classroom.intake.submission import open_submission
from auditor.classroom.intake.unpacking import unpack
from auditor.core.errors import CannotAudit, InputError
from auditor.project.tree import Tree

PROJECT = {"pyproject.toml": b"", "pkg/__init__.py": b"x = 1\n", "tests/test_x.py": b"def test_x(): ...\n"}
FORMATS = ["zip", "tar", "gz", "bz2", "xz"]
needs_links = pytest.mark.skipif(sys.platform == "win32", reason="making links needs a privilege")


class Link(str):
    pass


def pack(tmp_path, entries, form="zip"):
    """The name says nothing of the format. A value is a file's content, a Link, or a tar type with a link name."""
    path = tmp_path / "upload.bin"
    if form == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in entries.items():
                info = zipfile.ZipInfo()
                info.filename = name
                info.external_attr = (stat.S_IFLNK if isinstance(content, Link) else stat.S_IFREG) << 16
                archive.writestr(info, content, zipfile.ZIP_DEFLATED)
        return path
    with tarfile.open(path, "w" if form == "tar" else f"w:{form}") as archive:
        for name, content in entries.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, bytes):
                info.size, info.mode = len(content), 0o6777 if name.endswith(".sh") else 0
                archive.addfile(info, io.BytesIO(content))
            else:
                info.type, info.linkname = (tarfile.SYMTYPE, content) if isinstance(content, Link) else content
                archive.addfile(info)
    return path


def below(prefix, entries=PROJECT):
    return {prefix + name: content for name, content in entries.items()}


def files_in(root):
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def lay_out(root, names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def opened(archive):
    with open_submission(archive) as hand_in:
        root = hand_in.root
        return files_in(root)


def refusal(archive, limits=None):
    with pytest.raises(InputError) as caught:
        unpack(archive, archive.parent / "out", limits or Limits())
    assert caught.value.remedy
    assert os.listdir(archive.parent) == [archive.name]
    return caught.value.cause


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("wrapper", ["", "./", "Ada Lovelace/final/"])
def test_an_archive_yields_the_project_and_is_cleared_away(tmp_path, form, wrapper):
    litter = {"__MACOSX/pkg/._x.py": b"?", ".DS_Store": b"?", f"{wrapper}tests/._test_x.py": b"?"}
    with open_submission(pack(tmp_path, below(wrapper) | litter, form)) as hand_in:
        root = hand_in.root
        assert files_in(root) == PROJECT
    assert not root.exists()


def test_a_folder_is_used_in_place_and_left_alone(tmp_path):
    lay_out(tmp_path, [*below("work/"), "__MACOSX/work/._x", ".DS_Store"])
    before = files_in(tmp_path)
    with open_submission(tmp_path) as hand_in:
        root = hand_in.root
        assert root == tmp_path / "work"
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    ("names", "root"),
    [
        ("src/pkg/x.py", "."),
        ("tests/test_x.py", "."),
        ("pkg/__init__.py pkg/tests/test_x.py", "."),
        ("a/b/pkg/__init__.py", "a/b"),
        ("a/x.py a/test_x.py", "a"),
        ("test/pyproject.toml test/x.py", "test"),
        ("pyproject.toml lib/x.py", "."),
        ("test_x.py lib/x.py", "."),
        ("README.md lib/x.py", "."),
        ("letter.pdf a/b/pyproject.toml", "a/b"),
        ("venv/pyvenv.cfg .idea/x.xml a/x.py", "a"),
        ("a/pyproject.toml b/pyproject.toml", "."),
    ],
)
def test_the_root_is_below_wrappers_only(tmp_path, names, root):
    lay_out(tmp_path, names.split())
    assert find_root(tmp_path) == tmp_path / root


@needs_links
def test_a_link_is_no_wrapper(tmp_path):
    lay_out(tmp_path, below("elsewhere/"))
    (tmp_path / "handed-in").mkdir()
    (tmp_path / "handed-in/work").symlink_to(tmp_path / "elsewhere")
    assert find_root(tmp_path / "handed-in") == tmp_path / "handed-in"


def test_backslashes_separate_folders(tmp_path):
    entries = {name.replace("/", "\\"): content for name, content in below("work/").items()}
    assert opened(pack(tmp_path, {"work\\": b""} | entries)) == PROJECT


@pytest.mark.parametrize("encoding", ["cp437", "utf-8"])
def test_names_in_an_undeclared_encoding(tmp_path, encoding):
    raw = "café.py".encode(encoding)
    archive = pack(tmp_path, {"#" * len(raw): b"", "naïve.py": b""})
    archive.write_bytes(archive.read_bytes().replace(b"#" * len(raw), raw))
    assert set(opened(archive)) == {"café.py", "naïve.py"}


def test_the_true_name_in_an_extra_field(tmp_path):
    info, name = zipfile.ZipInfo("_.py"), "ж.py".encode()
    info.extra = struct.pack("<HHBI", 0x7075, 5 + len(name), 1, zlib.crc32(b"_.py")) + name
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(info, b"")
    assert set(opened(tmp_path / "a.zip")) == {"ж.py"}


@pytest.mark.parametrize("form", ["zip", "gz"])
@pytest.mark.parametrize("place", ["work/.venv/", "work/my env/", "venv/", "work/"])
def test_a_virtualenv_is_left_out(tmp_path, form, place):
    venv = {"bin/python": Link("/usr/bin/python3"), "lib/site-packages/tests/x.py": b"", "pyvenv.cfg": b""}
    assert opened(pack(tmp_path, below(place, venv) | below("work/"), form)) == PROJECT


@pytest.mark.parametrize("link", [".venv", "e/bin/python3"])
def test_a_link_to_an_environment_elsewhere_is_left_out(tmp_path, link):
    assert opened(pack(tmp_path, PROJECT | {link: Link("/opt/elsewhere")})) == PROJECT


@pytest.mark.parametrize("inside", ["Lib/site-packages/x.py", "lib/python3.9/site-packages/tests/test_x.py"])
def test_a_folder_loses_its_environment_as_an_archive_does(tmp_path, inside):
    lay_out(tmp_path, [*PROJECT, f"venv/{inside}"])
    with open_submission(tmp_path) as hand_in:
        assert Tree(hand_in.root, sandbox=True).python_files == ["pkg/__init__.py", "tests/test_x.py"]


@needs_links
def test_inner_links_and_the_right_to_run_are_kept(tmp_path):
    entries = {"a/run.sh": b"true", "b/soft": Link("../a/run.sh"), "hard": (tarfile.LNKTYPE, "a/run.sh"), "x": b""}
    with open_submission(pack(tmp_path, entries, "gz")) as hand_in:
        root = hand_in.root
        assert files_in(root) == {"a/run.sh": b"true", "b/soft": b"true", "hard": b"true", "x": b""}
        assert stat.S_IMODE((root / "a/run.sh").stat().st_mode) == 0o755
        assert (root / "x").stat().st_mode & 0o700 == 0o600


@pytest.mark.parametrize("form", ["zip", "gz"])
@pytest.mark.parametrize("name", ["../x", "a/../../x", "..\\x", "{}/x", "C:\\x", "__MACOSX/../../x"])
def test_paths_that_escape(tmp_path, form, name):
    assert "leads out" in refusal(pack(tmp_path, PROJECT | {name.format(tmp_path): b"x"}, form))


@pytest.mark.parametrize("form", ["zip", "gz"])
@pytest.mark.parametrize("destination", ["../..", "../../out/pkg", "{}"])
def test_links_that_escape(tmp_path, form, destination):
    assert "leads out" in refusal(pack(tmp_path, PROJECT | {"pkg/l": Link(destination.format(tmp_path))}, form))


@needs_links
def test_a_chain_of_links_stays_inside(tmp_path):
    with open_submission(pack(tmp_path, PROJECT | {"pkg/top": Link(".."), "l": Link("pkg/top/..")}, "gz")) as hand_in:
        root = hand_in.root
        assert (root / "l").resolve().is_relative_to(root)


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ({"l": Link("pkg"), "l/x": b""}, "both as a folder"),
        ({"l": (tarfile.LNKTYPE, "../x")}, "leads out"),
        ({"l": (tarfile.LNKTYPE, "absent")}, "lacks"),
        ({"d": (tarfile.CHRTYPE, "")}, "device"),
        ({"p": (tarfile.FIFOTYPE, "")}, "pipe"),
        ({"n" * 300: b""}, "Cannot unpack"),
        ({"n" * 2_000_000: b""}, "oversized header"),
        ({"d/" * 65 + "x": b""}, "64 deep"),
    ],
)
def test_odd_members(tmp_path, entries, words):
    assert words in refusal(pack(tmp_path, PROJECT | entries, "gz"))


@pytest.mark.parametrize("form", ["zip", "gz"])
def test_size_and_count_are_bounded(tmp_path, form):
    archive = pack(tmp_path, {f"d{number}/x": bytes(100_000) for number in range(10)}, form)
    assert "more than 9 files" in refusal(archive, Limits(entries=9))
    assert "more than 19 files" in refusal(archive, Limits(entries=19))  # with the implied folders
    assert "0.5 MiB" in refusal(archive, Limits(size=2**19))
    assert "200 times" in refusal(archive, Limits(size_at_any_growth=0))
    unpack(archive, tmp_path / "out", Limits(entries=20, size=2**20))


def test_hard_links_count_at_full_size(tmp_path):
    entries = {"x": bytes(2**20)} | {f"l{number}": (tarfile.LNKTYPE, "x") for number in range(100)}
    assert "200 times" in refusal(pack(tmp_path, entries, "gz"))


def test_a_bomb_is_refused_at_its_header(tmp_path):
    info = tarfile.TarInfo("x")
    info.size = 2**40
    (tmp_path / "a.tgz").write_bytes(gzip.compress(info.tobuf()))
    assert "2,048 MiB" in refusal(tmp_path / "a.tgz")


@pytest.mark.parametrize(
    ("offset", "value", "words"), [(8, b"\1\0", "encrypted"), (10, b"\x0c\0", "Deflate"), (24, b"\1\0\0\0", "corrupt")]
)
def test_zip_index_fields(tmp_path, offset, value, words):
    """The last case understates the size."""
    archive = pack(tmp_path, {"x": bytes(1_000_000)})
    data = bytearray(archive.read_bytes())
    start = data.index(b"PK\1\2") + offset
    data[start : start + len(value)] = value
    archive.write_bytes(data)
    assert words in refusal(archive)


@pytest.mark.parametrize("form", FORMATS)
def test_a_cut_off_archive_is_corrupt(tmp_path, form):
    archive = pack(tmp_path, PROJECT, form)
    archive.write_bytes(archive.read_bytes()[: 1536 if form == "tar" else -6])
    assert "corrupt" in refusal(archive)


@pytest.mark.parametrize("form", FORMATS)
def test_random_damage_is_refused_or_harmless(tmp_path, form):
    archive, chance = pack(tmp_path, PROJECT, form), random.Random(form)
    whole, refused = archive.read_bytes(), 0
    for _ in range(60):
        data = bytearray(whole)
        data[chance.randrange(min(len(data), 2048))] ^= chance.randrange(1, 256)
        archive.write_bytes(data)
        try:
            assert opened(archive) == PROJECT or form in ("tar", "zip")  # These have bytes under no checksum.
        except InputError:
            refused += 1
    assert refused > 10


def test_what_is_no_submission(tmp_path):
    assert "no files" in refusal(pack(tmp_path, {".DS_Store": b""}))
    (tmp_path / "upload.bin").write_text("print('hello')")
    assert "neither a zip nor a tarball" in refusal(tmp_path / "upload.bin")
    with pytest.raises(InputError, match="no folder or file"):
        opened(tmp_path / "absent")


def test_each_limit_admits_its_own_value_and_refuses_the_next():
    limits = Limits(depth=3, size=1000, growth=10, size_at_any_growth=50)
    for check, most, rest in [
        (limits.check_depth, 3, ()),
        (limits.check_size, 1000, (500,)),
        (limits.check_size, 200, (20,)),
        (limits.check_size, 50, (1,)),
    ]:
        check(most, *rest)
        with pytest.raises(Refusal):
            check(most + 1, *rest)


def test_a_name_may_be_long_but_not_endless_or_hold_a_null():
    assert split_name("x" * 4096) == ("x" * 4096,)
    for name in ("x" * 4097, "a\0b"):
        with pytest.raises(Refusal, match="no file can have"):
            split_name(name)


def test_a_link_climbs_from_its_own_folder():
    assert destination(("a", "b", "link"), "../c") == ("a", "c")


@pytest.mark.parametrize("name", ["NUL.txt", "con", "a:b", "ok/aux/x"])
def test_windows_refuses_its_special_names_only(monkeypatch, name):
    monkeypatch.setattr(sys, "platform", "win32")
    assert destination(("a", "link"), "../plain.txt") == ("plain.txt",)
    with pytest.raises(Refusal, match="on Windows"):
        split_name(name)


@pytest.mark.parametrize(
    ("extra", "kept"),
    [
        (["env/bin/activate", "env/bin/python", "env/lib/x.py"], []),
        (["my env/Scripts/python.exe", "my env/Scripts/pywin32_postinstall.py"], []),
        (["e/Lib/site-packages/pip/tests/test_x.py", "e/Include/x.h"], []),
        (["e/lib/python3.12/site-packages/six.py", "e/bin/rst2html.py"], []),
        (["tools/bin/activate"], ["tools/bin/activate"]),
        (["tools/bin/run", "tools/bin/python"], ["tools/bin/run", "tools/bin/python"]),
        (["env/pyvenv.cfg", "env/other/x.py", "env/lib/tests/test_x.py"], []),
        (["pyvenv.cfg", "lib/x.py", "docs/lib/x.py"], ["docs/lib/x.py"]),
    ],
)
def test_an_environment_is_known_by_its_marks_and_takes_nothing_else_along(tmp_path, extra, kept):
    assert opened(pack(tmp_path, PROJECT | dict.fromkeys(extra, b""))).keys() == {*PROJECT, *kept}


@pytest.mark.parametrize("name", ["setup.cfg", "script.py"])
def test_a_folder_with_code_or_settings_of_its_own_wraps_nothing(tmp_path, name):
    lay_out(tmp_path, [name, "inner/pyproject.toml"])
    assert find_root(tmp_path) == tmp_path


def test_a_tarball_may_list_its_folders(tmp_path):
    assert opened(pack(tmp_path, {"pkg": (tarfile.DIRTYPE, ""), **PROJECT}, "tar")) == PROJECT


def zip_of(tmp_path, modes):
    with zipfile.ZipFile(tmp_path / "upload.bin", "w") as archive:
        for name, mode in modes.items():
            info = zipfile.ZipInfo(name)
            info.external_attr = mode << 16
            archive.writestr(info, b"")
    return tmp_path / "upload.bin"


@needs_links
def test_a_zip_says_by_a_mode_what_is_a_folder_or_a_program(tmp_path):
    modes = {"pkg": stat.S_IFDIR, "pkg/run": stat.S_IFREG | 0o700, "pkg/data": stat.S_IFREG | 0o600}
    unpack(zip_of(tmp_path, modes), tmp_path / "out")
    assert [bool((tmp_path / "out/pkg" / name).stat().st_mode & stat.S_IXUSR) for name in ("run", "data")] == [
        True,
        False,
    ]


def test_a_pipe_in_a_zip_is_refused(tmp_path):
    assert "device or pipe" in refusal(zip_of(tmp_path, {"pipe": stat.S_IFIFO}))


def test_a_zip_name_that_is_declared_as_utf_8(tmp_path):
    assert "日本.py" in opened(pack(tmp_path, {**PROJECT, "日本.py": b""}))


def test_a_zip_may_follow_other_data(tmp_path):
    archive = pack(tmp_path, PROJECT)
    archive.write_bytes(b"#!/usr/bin/env python\n" + archive.read_bytes())
    assert opened(archive) == PROJECT


@pytest.mark.parametrize("form", ["zip", "tar"])
def test_entries_are_counted_as_they_are_listed_although_they_are_litter(tmp_path, form):
    archive = pack(tmp_path, {"a.py": b""} | {f".git/{name}": b"" for name in "abcde"}, form)
    assert "more than 3 files" in refusal(archive, Limits(entries=1))
    unpack(archive, tmp_path / "out", Limits(entries=2))


def test_a_huge_zip_index_is_not_read(tmp_path):
    archive = pack(tmp_path, {f"{number}{'x' * 60_000}": b"" for number in range(18)})
    assert "index too large" in refusal(archive, Limits(entries=20))
    assert "no file can have" in refusal(archive, Limits(entries=2000))


def test_written_bytes_count_whatever_the_listing_claims(tmp_path, monkeypatch):
    lying = [Member((name,), "file", 1, False, place, lambda: io.BytesIO(bytes(6))) for place, name in enumerate("ab")]
    monkeypatch.setattr(unpacking, "open_archive", lambda *_: contextlib.nullcontext(lying))
    archive = pack(tmp_path, PROJECT)
    assert "unpacks to more than" in refusal(archive, Limits(size=11))
    unpack(archive, tmp_path / "out", Limits(size=12))


def test_a_folder_that_holds_something_is_neither_filled_nor_cleared(tmp_path):
    lay_out(tmp_path, ["out/own.txt"])
    with pytest.raises(ValueError, match="not empty"):
        unpack(pack(tmp_path, PROJECT), tmp_path / "out")
    assert files_in(tmp_path / "out") == {"own.txt": b""}


@pytest.mark.parametrize(
    ("trouble", "kind", "cause", "remedy"),
    [
        (OSError(errno.ENOSPC, "No space"), CannotAudit, "Cannot unpack a.zip: No space", "Free some space"),
        (ImportError("no lzma"), CannotAudit, "cannot decompress a.zip: no lzma", "Pack the project"),
        (OSError(errno.EACCES, "Denied", "a.zip"), InputError, "Cannot unpack a.zip: Denied", "Check that it exists"),
        (OSError(errno.EINVAL, "Odd", "member"), InputError, "Cannot unpack a.zip: Odd", "Pack the project"),
        (OSError("bad stream"), InputError, "a.zip is corrupt: bad stream", "Get a new copy"),
    ],
)
def test_our_own_trouble_is_not_blamed_on_the_archive(trouble, kind, cause, remedy):
    with pytest.raises(kind) as caught, unpacking.explained(Path("a.zip")):
        raise trouble
    assert cause in caught.value.cause
    assert caught.value.remedy.startswith(remedy)
