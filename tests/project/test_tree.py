"""What the walk over a project lists, leaves out and refuses, and how its files are read."""

import os
from dataclasses import replace

import pytest
from sample_trees import CODE, write_tree

from auditor.core.errors import InputError
from auditor.project import tree
from auditor.project.discovery import discover
from auditor.project.model import Options

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs symlinks")


@pytest.fixture
def found(tmp_path):
    def find(files, **options):
        return discover(write_tree(tmp_path / "project", {"shop.py": CODE} | files), Options(**options))

    return find


def test_files_come_in_order_with_parents_first_and_no_caches(found):
    junk = ["__pycache__/a.pyc", "b/node_modules/a.js", ".pytest_cache/a", ".hg/a", "env/conda-meta/a"]
    project = found(dict.fromkeys(["b/z.txt", "b/a/data", "a.txt", ".env", *junk], ""))
    assert project.files == (".env", "a.txt", "b", "b/a", "b/a/data", "b/z.txt", "shop.py")


@pytest.mark.parametrize(
    ("names", "is_copied"),
    [
        (["shop.py"], False),
        (["old.py", "old.py.meta"], False),
        (["old.py", "mutmut-stats.json"], False),
        (["shop.py", "zombie.py"], True),
        (["shop.py", "__init__.py"], True),
        (["zombie.png"], True),
    ],
)
def test_a_mutants_folder_is_left_out_only_if_mutmut_made_it(found, names, is_copied):
    project = found({"__init__.py": ""} | {f"mutants/{name}": CODE for name in names})
    assert ("mutants" in project.files) == is_copied


def test_an_exact_mirror_is_mutmuts_too(found):
    assert found({"mutants/shop.py": CODE, "mutants/setup.cfg": ""}).files == ("shop.py",)


def test_mutmuts_own_folder_is_left_out_wherever_its_settings_put_it(found):
    settings = {"pyproject.toml": '[tool.mutmut]\nmutants_dir = "./work/mut/"'}
    assert found(settings | {"work/mut/anything.py": CODE}).files == ("pyproject.toml", "shop.py", "work")


@pytest.mark.parametrize("value", ['"."', '".."', '""', "3"])
def test_a_mutants_folder_that_mutmut_refuses_is_refused(found, value):
    with pytest.raises(InputError, match="`mutants_dir`"):
        found({"pyproject.toml": f"[tool.mutmut]\nmutants_dir = {value}"})


def test_mutmuts_arguments_for_pytest_are_passed_on(found):
    settings = "[mutmut]\npytest_add_cli_args =\n  -W\n  error\npytest_add_cli_args_test_selection = tests"
    assert found({"setup.cfg": settings}).pytest_args == ("tests", "-W", "error")


@posix_only
@pytest.mark.parametrize(("sandbox", "links"), [(False, ("inner", "outer")), (True, ("inner",))])
def test_only_a_strangers_links_must_stay_inside(found, tmp_path, sandbox, links):
    root = write_tree(tmp_path, {"project/shop.py": CODE, "data": "", "env/pyvenv.cfg": ""}) / "project"
    for name, target in {"inner": "shop.py", "outer": "../data", "env": "../env"}.items():
        (root / name).symlink_to(target)
    assert found({}, sandbox=sandbox).files == (*links, "shop.py")


@pytest.mark.parametrize(
    ("limit", "needed", "cause"),
    [("MAX_ENTRIES", 4, "more than 3 files"), ("MAX_BYTES", 15, "GiB of files"), ("MAX_DEPTH", 2, "more than 1 deep")],
)
def test_a_tree_may_reach_a_limit_but_not_pass_it(found, monkeypatch, limit, needed, cause):
    files = {"shop.py": "x = 1", "z/z/data": "0123456789"}
    monkeypatch.setattr(tree, limit, needed)
    assert len(found(files).files) == 4
    monkeypatch.setattr(tree, limit, needed - 1)
    with pytest.raises(InputError) as caught:
        found(files)
    assert cause in caught.value.cause


def test_the_limits_are_the_documented_ones():
    assert (tree.MAX_ENTRIES, tree.MAX_BYTES, tree.MAX_DEPTH, tree.MAX_TEXT_BYTES) == (100_000, 2 << 30, 64, 16 << 20)


def test_an_oversized_source_is_skipped_with_a_warning(found, monkeypatch):
    monkeypatch.setattr(tree, "MAX_TEXT_BYTES", 1 << 20)
    (finding,) = found({"fits.py": "#" * (1 << 20), "huge.py": "#" * (1 << 20) + "\n"}).findings
    assert (finding.file, finding.severity, finding.evidence) == ("huge.py", "warning", "it is larger than 1 MiB")


def test_a_file_that_cannot_be_read_is_not_copied(found, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: os.path.basename(path) != "locked")
    assert found({"locked": ""}).files == ("shop.py",)


def test_a_closed_folder_is_passed_over_unless_it_is_the_root(found, tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):
        if path.name == "closed":
            raise PermissionError(13, "Permission denied")
        return real(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", scandir)
        assert found({"closed/a.py": CODE}).files == ("closed", "shop.py")
        with pytest.raises(InputError) as caught:
            discover(tmp_path / "project/closed", Options())
    assert caught.value.cause.endswith("closed: Permission denied.")


def test_a_project_with_no_readable_source_is_refused(found):
    with pytest.raises(InputError) as caught:
        found({"a.py": "# coding: martian", "shop.py": b"\xff"})
    assert caught.value.cause.startswith("No source file can be read. a.py: unknown encoding")
    assert "UTF-8" in caught.value.remedy


def test_a_project_reads_its_files_as_the_copies_have_them(found):
    project = replace(found({"a.txt": "disk", "b.txt": "café = b_2"}), overlay={"a.txt": b"overlay"})
    assert (project.read("a.txt"), project.read("gone")) == (b"overlay", b"")
    assert project.words("b.txt") == {"café".encode(), b"b_2"}


@pytest.mark.parametrize(("text", "is_there"), [(b"2 * x", True), (b"in_test", True), (b"in_notes", False)])
def test_a_project_mentions_what_is_in_its_source_or_suite(found, text, is_there):
    assert found({"test_a.py": "in_test", "notes.txt": "in_notes"}).mentions(text) == is_there


@pytest.mark.parametrize(("end", "bom"), [("\n", ""), ("\r\n", "\ufeff"), ("\r", "")])
def test_offsets_count_characters_from_line_and_column_one(found, end, bom):
    (source,) = found({"shop.py": f"{bom}a = 'é'{end}\fb = 2{end}"}).sources
    assert source.offset(1, 1) == 0
    assert [source.text[source.offset(*place)] for place in [(1, 6), (2, 2), (2, 6)]] == ["é", "b", "2"]
