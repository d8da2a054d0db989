"""`--since` and `--shard`: which mutants are chosen, and that the shards add up."""

import json
import os
import subprocess

import outside_tools
import pytest
from sample_results import mutant

from auditor.cli.main import main
from auditor.core.errors import InputError
from auditor.mutation.scope.selection import changes_of, on_changed_lines, select_shard
from auditor.project.discovery import discover
from auditor.project.model import Options

LINES = "".join(f"v{number} = {number}\n" for number in range(1, 7))

SOURCE = """\
LIMIT = 3


def is_over(size):
    return size > LIMIT
"""
# So many unchecked functions that an unsharded run folds their findings into one, and neither shard does.
SOURCE += "".join(f"\n\ndef log{number}(lines):\n    lines.clear()\n" for number in range(6))
TESTS = """\
import pytest
import box
from box import is_over


def test_over():
    for number in range(6):
        getattr(box, f"log{number}")([])
    assert is_over(9)


@pytest.mark.skip
def test_later():
    assert not is_over(0)
"""


@pytest.fixture
def git(tmp_path, monkeypatch):
    """A repository with the project in a subfolder, and one commit on `main`."""
    outside_tools.program("git")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    (tmp_path / "app").mkdir()
    monkeypatch.chdir(tmp_path / "app")

    def run(*args):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        subprocess.run(["git", *identity, *args], check=True, capture_output=True)

    write("a.py", LINES)
    run("init", "--initial-branch=main", str(tmp_path))
    run("add", ".")
    run("commit", "-m", "Start")
    return run


def write(name, text):
    with open(name, "w", newline="") as file:
        file.write(text)


def chosen(since, *extra):
    """The places chosen, of a mutant on every line."""
    project = discover(".", Options(since=since))
    mutants = [
        mutant(f"{source.path}:{line}", file=source.path, line=line, end_line=line)
        for source in project.sources
        for line in range(1, source.text.count("\n") + 1)
    ]
    return [each.id for each in on_changed_lines([*mutants, *extra], changes_of(project))]


def test_committed_staged_unstaged_and_untracked_changes_count(git):
    git("switch", "-c", "work")
    write("a.py", text := LINES.replace("v1 = 1", "v1 = 0"))
    git("commit", "-m", "Change", "a.py")
    write("a.py", text := text.replace("v3 = 3", "v3 = 0"))
    git("add", "a.py")
    write("a.py", text.replace("v5 = 5\nv6 = 6", "v6 = 6\nv7 = 7"))
    write("new one.py", "x = 1\n")
    assert chosen("main") == ["a.py:1", "a.py:3", "a.py:6", "new one.py:1"]
    assert chosen("HEAD") == ["a.py:3", "a.py:6", "new one.py:1"]


def test_a_mutant_that_spans_a_changed_line_counts(git):
    write("a.py", LINES.replace("v3 = 3", "v3 = 0"))
    spans = [mutant(f"{start}-{start + 1}", file="a.py", line=start, end_line=start + 1) for start in (1, 2, 3, 4)]
    assert chosen("main", *spans) == ["a.py:3", "2-3", "3-4"]


def test_later_work_on_the_ref_a_rename_and_line_ends_are_no_change(git):
    git("branch", "work")
    write("a.py", LINES.replace("v1 = 1", "v1 = 0"))
    git("commit", "-m", "Elsewhere", "a.py")
    git("switch", "work")
    os.remove("a.py")
    write("b.py", LINES.replace("v2 = 2", "v2 = 0").replace("\n", "\r\n"))
    assert chosen("main") == ["b.py:2"]


def test_git_writes_nothing(git, tmp_path):
    os.utime("a.py", (0, 0))  # `git diff` and `git status` would refresh the index

    def snapshot():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}

    before = snapshot()
    assert chosen("main") == []
    assert snapshot() == before


@pytest.mark.parametrize(
    "ref", ["nowhere", "--output=written", "--all", "", "^main", "main..main", "main:app/a.py", "a\0"]
)
def test_a_bad_ref_is_refused(git, ref):
    with pytest.raises(InputError, match="names no commit"):
        chosen(ref)
    assert os.listdir() == ["a.py"]


def test_a_folder_outside_git_is_refused(git, tmp_path, monkeypatch):
    (tmp_path / ".git").rename(tmp_path / "moved")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    with pytest.raises(InputError, match="needs a git repository"):
        chosen("main")


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1", "1/2/3", "a/b", "-1/2", "1/0", "1/9999"])
def test_a_bad_shard_is_refused(git, capsys, shard):
    assert main(["mutate", ".", f"--shard={shard}"]) == 2
    assert "Write I/N" in capsys.readouterr().err


def test_shards_are_even_and_know_when_the_tests_differ(git):
    mutants = [mutant(f"{size}-{n}", function=f"f{size}") for size in range(1, 13) for n in range(size)]

    def take(index):
        return select_shard(discover(".", Options(shard=f"{index}/3")), mutants)

    parts = [take(index) for index in (1, 2, 3)]
    assert sorted(each.id for part, _ in parts for each in part) == sorted(each.id for each in mutants)
    assert [len(part) for part, _ in parts] == [26, 26, 26]
    write("test_a.py", "")
    assert parts[0][1].shard.fingerprint == parts[1][1].shard.fingerprint != take(1)[1].shard.fingerprint


def test_a_change_that_touches_no_code_meets_any_threshold(git, capsys):
    write("box.py", SOURCE)
    write("test_box.py", TESTS)
    git("add", ".")
    git("commit", "-m", "Add the box")
    assert main(["mutate", ".", "--since", "HEAD", "--fail-under", "90", "--jobs", "1"]) == 0
    assert "changed since HEAD" in capsys.readouterr().out


def test_merged_shards_equal_an_unsharded_run(tmp_path, monkeypatch):
    (tmp_path / "app").mkdir()
    monkeypatch.chdir(tmp_path)
    write("app/box.py", SOURCE)
    write("app/test_box.py", TESTS)
    audit = ["mutate", "app", "--fail-under", "90", "--jobs", "1", "--no-cache"]
    assert main([*audit, "--report", "json:whole.json"]) == 1
    assert [main([*audit, "--shard", f"{i}/2", "--report", f"json:{i}.json"]) for i in (1, 2)] == [0, 0]
    assert main(["report", "2.json", "1.json", "--report", "json:merged.json"]) == 1

    def untimed(name):
        return json.loads((tmp_path / name).read_bytes(), object_hook=lambda fields: fields | {"seconds": 0})

    whole = untimed("whole.json")
    assert [finding["code"] for finding in whole["findings"]].count("pseudo-tested") == 1
    assert untimed("merged.json") == whole
