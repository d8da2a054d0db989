"""From each kind of export to projects that can be graded. Nothing is run."""

import os
import shutil
import stat
import tempfile
import zipfile
from pathlib import Path

import pytest
from sample_batches import PROJECT, SOLUTION, SUBMISSIONS, TESTS, files_of, under, write, zipped
from sample_submissions import SHARED, prepared

from auditor.classroom.batch.assembly import assemble
from auditor.classroom.batch.entry import Person
from auditor.classroom.batch.export import read_export
from auditor.classroom.grading.submission import digest
from auditor.core.errors import InputError
from auditor.project.tree import Tree

LOOSE = {"intervals.py": SOLUTION, "test_intervals.py": TESTS}


@pytest.fixture(params=["folder", "zip"])
def export(request, tmp_path):
    def read(files):
        path = tmp_path / "in"
        path.write_bytes(zipped(files)) if request.param == "zip" else write(path, files)
        return read_export(path, tmp_path, {"slotmerge"})

    return read


@pytest.fixture
def project(tmp_path):
    """An entry's files once it is assembled."""

    def files(entry):
        target = Path(tempfile.mkdtemp(dir=tmp_path), "submission")
        files.notes = " ".join(assemble(entry, prepared().packet, target))
        return files_of(target)

    return files


def by_name(export):
    assert len({entry.name for entry in export.entries}) == len(export.entries)
    return {entry.name: entry for entry in export.entries}


def placed(files):
    return {**prepared().packet.starter, "slotmerge/intervals.py": SOLUTION, "tests/test_intervals.py": TESTS, **files}


def test_folders_zips_and_tarballs(export, project, tmp_path):
    tarball = shutil.make_archive(str(tmp_path / "packed"), "gztar", write(tmp_path / "tree", under("w", PROJECT)))
    files = {
        **under("Student A/slotmerge", PROJECT),
        "Student B.zip": zipped({**under("my work", PROJECT), "__MACOSX/._my work": b""}),
        "Student C.tar.gz": Path(tarball).read_bytes(),
        "Student D/upload.zip": zipped({"inner.zip": zipped(PROJECT)}),
        **under("Student E/code", PROJECT),
        "Student E/letters/hello.txt": b"",
        "roster.csv": b"",
        ".DS_Store": b"",
    }

    found = export(under("class", files))

    assert {name: project(entry) for name, entry in by_name(found).items()} == {
        f"Student {letter}": PROJECT for letter in "ABCDE"
    }
    assert found.passed_over == ["roster.csv"]


def test_a_lone_submission_keeps_its_name(export):
    assert list(by_name(export(under("Student A/project", PROJECT)))) == ["Student A"]


def test_gradescope(export, project):
    metadata = """---
submission_11:
  :submitters:
  - :name: Stüdent A
    :sid: 0012
    :email: a@example.com
  - :name: "Student: B"
    :email: b@example.com
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: &1 2001-01-01 00:00:00.000000000 Z
    time: *1
...
submission_12:
  :submitters:
  - :name: Student C
    :sid:
  :output: "\x1b[31m"
...
submission_13:
  :submitters:
  - :name: Student D
"""
    files = {
        "submission_metadata.yml": metadata.replace("\n", "\r\n").encode(),
        **under("submission_11", PROJECT),
        "submission_12/work.zip": zipped(under("work", PROJECT)),
        **under("submission_14", LOOSE),
    }

    entries = by_name(export(under("assignment_7_export", files)))

    assert list(entries) == ["Stüdent A; Student: B", "Student C", "Student D", "submission_14"]
    pair = entries["Stüdent A; Student: B"]
    assert pair.people == (Person("Stüdent A", "0012", "a@example.com"), Person("Student: B", "", "b@example.com"))
    assert project(pair) == project(entries["Student C"]) == PROJECT
    assert project(entries["submission_14"]) == placed({})
    with pytest.raises(InputError, match="has no folder for it"):
        project(entries["Student D"])


@pytest.mark.parametrize("metadata", ["a: [", "- a list", ""])
def test_gradescope_metadata_that_cannot_be_read(export, metadata):
    with pytest.raises(InputError, match=r"submission_metadata\.yml"):
        export({"submission_metadata.yml": metadata, **under("submission_1", PROJECT)})


def test_canvas(export, project):
    files = {
        "studenta_1001_500001_work.zip": zipped(PROJECT),
        "studenta_1001_500002_REPORT-1.md": b"Done.",
        "stüdent_b_2_LATE_1002_500009_intervals-2.py": SOLUTION,
        "stüdent_b_2_LATE_1002_500004_test_intervals-1.py": TESTS,
        "student_3_1003_500005_20010101_1_work.zip": zipped(PROJECT),
        "LATE_anon_a1B2c_500006_work.zip": zipped(PROJECT),
    }

    entries = by_name(export(files))

    assert {name: (entry.people[0].id, entry.is_late) for name, entry in entries.items()} == {
        "studenta": ("1001", False),
        "stüdent_b_2": ("1002", True),
        "student_3": ("1003", False),
        "anon a1B2c": ("a1B2c", True),
    }
    assert project(entries["studenta"]) == {**PROJECT, "REPORT.md": b"Done."}
    assert project(entries["stüdent_b_2"]) == placed({})
    assert {entry.platform for entry in entries.values()} == {"canvas"}


@pytest.mark.parametrize("mark", ["-1", "-7-1", "-0f8fad5b-d9cb-469f-a165-70867728950e"])
def test_canvas_resubmissions_get_their_names_back(export, project, mark):
    files = {f"intervals{mark}.py": SOLUTION, f"test_intervals{mark}.py": TESTS, f"REPORT{mark}.md": b"Done."}
    [entry] = export({f"studenta_1001_50000{n}_{name}": files[name] for n, name in enumerate(files)}).entries

    assert project(entry) == placed({"REPORT.md": b"Done."})


@pytest.mark.parametrize("first", ["test_part.py", "test_part-1.py"])
def test_canvas_files_that_only_look_like_versions_both_count(export, project, first):
    files = {**LOOSE, first: TESTS + b"# one", "test_part-2.py": TESTS + b"# two"}
    [entry] = export({f"studenta_1001_50000{n}_{name}": files[name] for n, name in enumerate(files)}).entries

    assert project(entry) == placed({f"tests/{name}": files[name] for name in (first, "test_part-2.py")})


@pytest.mark.parametrize("others", [{}, {"studentz_1009_500001_link.html": b"an upload of that name"}])
def test_canvas_links_and_texts_get_rows(export, others):
    names = ["studenta_1001_link.html", "team_2_LATE_1002_text.html", "group_3_1003_text.html", "anon_a1B2c_link.html"]

    found = export(dict.fromkeys(names, b"<html>") | others | {"studenty_1008_500002_work.zip": zipped(PROJECT)})

    assert {entry.name: (entry.people[0].id, entry.is_late, entry.fault) for entry in found.entries if entry.fault} == {
        "studenta": ("1001", False, "It is a link submission, and has no files."),
        "team_2": ("1002", True, "It is a text submission, and has no files."),
        "group_3": ("1003", False, "It is a text submission, and has no files."),
        "anon a1B2c": ("a1B2c", False, "It is a link submission, and has no files."),
    }
    assert (len(found.entries), found.passed_over) == (5 + len(others), [])


@pytest.mark.parametrize("names", [["hw_2001_10_a", "hw_2001_10_b"], ["a", "b", "c_2001_10_final"]])
def test_dated_names_are_not_taken_for_canvas(export, names):
    assert list(by_name(export({f"{name}.zip": zipped(PROJECT) for name in names}))) == names


def test_moodle(export, project):
    files = {
        **under("Stüdent A_21_assignsubmission_file_", LOOSE),
        "Stüdent A_21_assignsubmission_onlinetext_/onlinetext.html": b"",
        "Student B_22_assignsubmission_file/work.zip": zipped(PROJECT),
        **{f"Student_C_23_assignsubmission_file_{name}": data for name, data in LOOSE.items()},
        **under("Participant_24_assignsubmission_file", PROJECT),
        "Student D_25_assignsubmission_onlinetext_onlinetext.html": b"",
    }

    entries = by_name(export(files))

    ids = {name: entry.people[0].id for name, entry in entries.items()}
    assert ids == {"Stüdent A": "21", "Student B": "22", "Student_C": "23", "Participant 24": "24", "Student D": "25"}
    assert project(entries["Stüdent A"]) == project(entries["Student_C"]) == placed({})
    assert "intervals.py as slotmerge/intervals.py" in project.notes
    assert project(entries["Student B"]) == project(entries["Participant 24"]) == PROJECT
    with pytest.raises(InputError, match="only online text"):
        project(entries["Student D"])


def test_moodle_groups_have_no_participant_ids(export, project):
    files = {
        **under("Team 1_21_assignsubmission_file", LOOSE),
        **{f"Default group_assignsubmission_file_{name}": data for name, data in LOOSE.items()},
    }

    entries = by_name(export(files))

    assert {name: entry.people[0].id for name, entry in entries.items()} == {"Team 1": "", "Default group": ""}
    assert project(entries["Team 1"]) == project(entries["Default group"]) == placed({})


def test_moodle_blind_marking_in_another_language(export):
    entries = by_name(export({f"Teilnehmerin_{n}_assignsubmission_file_/a.zip": b"" for n in (1, 2, 3)}))

    assert list(entries) == ["Teilnehmerin 1", "Teilnehmerin 2", "Teilnehmerin 3"]


def test_blackboard(export, project):
    def attempt(user, day, files, receipt=None):
        start = f"HW_1 merge_{user}_attempt_2024-03-{day}-09-30-00"
        stored = {f"{start}_{name}": data for name, data in files.items()}
        return stored | ({f"{start}.txt": receipt.replace("START", start).encode("utf-8-sig")} if receipt else {})

    renamed = "Name: Stüdent A (s_a)\r\nFiles:\r\n\tOriginal filename: intervals.py\r\n\tFilename: START_in74.py\r\n"
    files = {
        **attempt("s_a", "01", {"work.zip": b"an earlier try"}, "Name: Stüdent A (s_a)"),
        **attempt("s_a", "02", {"in74.py": SOLUTION, "test_intervals.py": TESTS}, renamed),
        **attempt("s_b", "01", {"intervals.py": SOLUTION, "test_intervals.py": b"old"}),
        **attempt("s_b", "02", {"test_intervals.py": TESTS}),
        **attempt("s_b", "03", {}, "Name: Student B (s_b)\nComments:\nSorry!"),
        **attempt("s_c", "01", {}, "Name: Student C (s_c)"),
        **attempt("s_d", "01", {"work.zip": zipped(PROJECT)}),
    }

    found = export(under("gradebook", files))

    entries = by_name(found)
    assert [(entry.people[0], entry.platform) for entry in entries.values()] == [
        (Person(name, username=user), "blackboard")
        for name, user in (("Stüdent A", "s_a"), ("Student B", "s_b"), ("Student C", "s_c"), ("s_d", "s_d"))
    ]
    assert project(entries["Stüdent A"]) == project(entries["Student B"]) == placed({})
    assert "intervals.py, taken from the attempt of 2024-03-01" in entries["Student B"].notes[1]
    assert "no files" in entries["Student C"].fault
    assert (project(entries["s_d"]), found.passed_over) == (PROJECT, [])


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Sep 9, 2024 959 AM", "Sep 9, 2024 1005 AM"),
        ("Sep 30, 2024 1159 PM", "Oct 1, 2024 1201 AM"),
        ("9 September, 2024 1230 PM", "9 September, 2024 105 PM"),
        ("2024-09-09 09_59", "2024-09-10 08_00"),
    ],
)
@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace(export, project, joint, earlier, later):
    files = {
        f"101-77 - Stüdent A-B - {earlier}{joint}work.zip": b"an earlier try",
        f"101-77 - Stüdent A-B - {later}{joint}my - work.zip": zipped(PROJECT),
        **{f"102-77 - Student C - {earlier}{joint}{name}": data for name, data in LOOSE.items()},
        f"102-77 - Student C - {later}{joint}REPORT.md": b"Forgotten.",
        "index.html": b"",
    }

    found = export(files)

    first, second = found.entries
    assert (first.people, second.people) == ((Person("Stüdent A-B", "101"),), (Person("Student C", "102"),))
    assert (first.platform, found.passed_over) == ("brightspace", ["index.html"])
    assert (project(first), project(second)) == (PROJECT, placed({"REPORT.md": b"Forgotten."}))
    assert first.notes == (f"Of 2 attempts, the last with files counts: {later}.",)


def test_brightspace_dates_that_do_not_show_their_order(export):
    [entry] = export({f"101-77 - Student A - {day} 2024 0900/a.zip": b"" for day in ("01-02", "02-01")}).entries

    assert "cannot be read from their dates" in entry.fault


def test_single_files_without_a_task(tmp_path):
    one = b"def double(x):\n    return 2 * x\n\ndef test_it():\n    assert double(2) == 4\n"
    write(tmp_path / "in", under("class", {"a.py": one, "b.py": one}))

    entries = by_name(read_export(tmp_path / "in", tmp_path, ()))
    assemble(entries["b"], None, tmp_path / "b")

    assert (list(entries), files_of(tmp_path / "b").keys()) == (["a", "b"], {"b.py", "test_b.py"})


@pytest.mark.parametrize("names", ["pkg/__init__.py tests/test_a.py", "a.py test_a.py", "a.py tests/test_b.py"])
def test_one_project_is_no_class_without_a_task_either(tmp_path, names):
    with pytest.raises(InputError, match="is one project"):
        read_export(write(tmp_path / "in", dict.fromkeys(names.split(), b"")), tmp_path, ())


def test_helpers_and_junit_files_go_where_they_are_used(export, project):
    files = {
        "intervals (1).py": b"from .ordering import key\n",
        "ordering.py": b"key = None\n",
        "checks.py": b"from tests.cases import ALL\nimport tables\ndef test_all(): pass\n",
        "test_more.py": b"from tests.cases import ALL\nimport tables\ndef test_more(): pass\n",
        "cases.py": b"ALL = []\n",
        "tables.py": b"",
        "conftest.py": b"import pytest\n",
        "report.md": b"Ran `pytest --junitxml=artifacts/junit.xml`.",
        "junit.xml": b"<testsuites/>",
    }

    assert project(export(under("Student A", files)).entries[0]).keys() - prepared().packet.starter.keys() == {
        *("slotmerge/ordering.py", "tests/checks.py", "tests/test_more.py", "tests/cases.py", "tables.py"),
        *("REPORT.md", "artifacts/junit.xml"),
    }


def test_a_solution_that_is_only_an_init_file(export, tmp_path):
    packet = prepared("toolguard").packet
    changed = {**packet.solution, **packet.model}
    [entry] = export(under("Student A", {Path(path).name: data for path, data in changed.items()})).entries

    assemble(entry, packet, tmp_path / "submission")

    assert list(packet.solution) == ["toolguard/__init__.py"]
    assert files_of(tmp_path / "submission") == {**packet.starter, **changed}


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({**under("first", PROJECT), **under("second", PROJECT)}, "2 projects: first, second"),
        ({"a.zip": zipped(PROJECT), "b.zip": zipped(PROJECT)}, "2 archives: a.zip, b.zip"),
        ({"a.zip": zipped(PROJECT), "intervals.py": b"x = 1"}, "two versions of slotmerge/intervals.py"),
        ({"a.zip": zipped(PROJECT), "test_intervals.py": b"x = 1"}, "two versions of tests/test_intervals.py"),
        ({**LOOSE, "intervals (2).py": b"x = 1"}, "two versions of intervals.py"),
        ({**LOOSE, "test_path.py": b"run_path('intervals.py')"}, "opens intervals.py by its path"),
        ({**LOOSE, "test_data.py": b"DATA / 'cases.json'", "cases.json": b"[]"}, "in which folder"),
        ({"a.py": SOLUTION, "b.py": SOLUTION + b"#", "test_a.py": TESTS}, "Both a.py and b.py could be"),
        ({"essay.pdf": b""}, "None of its files"),
        ({"work.zip": zipped(PROJECT)[:200]}, "work.zip is corrupt"),
        ({"work.zip": zipped({"../escape.py": b""})}, "leads out"),
        ({"work.rar": b"Rar!"}, "neither a zip nor a tarball"),
        ({"__pycache__/left.pyc": b""}, "holds no files"),
        ({"venv/pyvenv.cfg": b"", "venv/lib/site.py": b""}, "holds no files"),
        ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped(PROJECT)})})})}, "nests archives"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_takes_a_guess_is_explained_and_costs_no_other(export, project, files, why):
    entries = by_name(export({**under("Student A", files), **under("Student B", PROJECT)}))

    with pytest.raises(InputError, match=why):
        project(entries["Student A"])
    assert project(entries["Student B"]) == PROJECT


def test_a_zip_with_damage_repeats_and_links_loses_nobody(tmp_path, project):
    link = zipfile.ZipInfo("linked/slotmerge/stolen.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    members = [
        *under("damaged", {**PROJECT, "notes.txt": b"to be damaged"}).items(),
        *under("repeated", PROJECT).items(),
        ("repeated/slotmerge/intervals.py", b"x = 1"),
        *under("linked", PROJECT).items(),
        (link, "../../repeated/slotmerge/intervals.py"),
        ("twin.zip", zipped(PROJECT)),
        ("twin.zip", zipped({**PROJECT, "other.txt": b""})),
    ]
    (tmp_path / "in.zip").write_bytes(zipped(members).replace(b"to be damaged", b"now, damaged!"))

    entries = by_name(read_export(tmp_path / "in.zip", tmp_path, {"slotmerge"}))

    assert "notes.txt is corrupt" in entries["damaged"].fault
    assert "twice, with different contents" in entries["repeated"].fault
    assert project(entries["linked"]) == project(entries["twin"]) == PROJECT
    assert "other.txt" in project(entries["twin (2)"])


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs pipes and links")
def test_a_pipe_and_a_broken_link_get_rows(tmp_path, project):
    (tmp_path / "in").mkdir()
    os.mkfifo(tmp_path / "in" / "pipe.zip")
    (tmp_path / "in" / "link").symlink_to("nowhere")

    entries = by_name(read_export(tmp_path / "in", tmp_path, {"slotmerge"}))

    for name in ("pipe", "link"):
        with pytest.raises(InputError, match="neither a file nor a folder"):
            project(entries[name])


def test_each_sample_is_graded_on_the_very_files_that_audit_grade_sees(tmp_path):
    entries = by_name(read_export(SUBMISSIONS, tmp_path, {"slotmerge"}))

    assert entries.keys() == SHARED.keys()
    for name, entry in entries.items():
        assert assemble(entry, prepared().packet, tmp_path / name) == []
        assert digest(Tree(tmp_path / name, sandbox=True)) == digest(Tree(SUBMISSIONS / name, sandbox=True))
