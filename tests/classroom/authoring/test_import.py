"""`audit task import`."""

import json

import pytest

from auditor.classroom.authoring import drafts
from auditor.classroom.packets.load import load_packet, read_task_file
from auditor.cli.main import main
from auditor.core.errors import InputError

ODD_TEXT = 'a "quote", a \'tick\', \\ \x7f \x00 é 🙂\nand """ a line'
FIX = {
    "slug": "halve",
    "type": "bug-fix",
    "brief": "Halving rounds the wrong way — mend it.",
    "graded_behaviors": [{"id": "even", "desc": "Even numbers halve"}, {"id": "2_odd", "desc": ODD_TEXT}],
    "has_setup": True,
    "num_checks": 2,
}
OPEN = {"slug": "open.ended-1", "type": "ambiguous-spec", "brief": "Design something."}


@pytest.fixture
def target(tmp_path):
    return tmp_path / "new" / "drafts"


@pytest.fixture
def run(tmp_path, target):
    def run(content):
        manifest = tmp_path / "manifest.json"
        manifest.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return main(["task", "import", str(manifest), str(target)])

    return run


def test_each_entry_becomes_a_draft(run, target, capsys):
    assert run([FIX, OPEN]) == 0
    assert "2 drafts" in capsys.readouterr().out

    fix, open_ended = read_task_file(target / "halve"), read_task_file(target / "open.ended-1")
    assert (fix.name, fix.kind, fix.behaviours) == (
        "halve",
        "bug-fix",
        {"even": "Even numbers halve", "2_odd": ODD_TEXT},
    )
    assert (target / "halve" / "BRIEF.md").read_text(encoding="utf-8") == FIX["brief"] + "\n"
    assert {"starter/ with the reported bugs", "named bugs"} <= set(fix.lacks)
    assert "a solution in reference/" in open_ended.lacks
    assert "named bugs" not in open_ended.lacks
    assert not (target / "open.ended-1" / "checks.py").exists()


def test_a_check_fails_until_it_is_written(run, target):
    run([FIX])
    names = {}
    exec((target / "halve" / "checks.py").read_bytes(), names)
    for name in ("check_even", "check_2_odd"):
        with pytest.raises(NotImplementedError):
            names[name](None)


def test_a_byte_order_mark_is_no_obstacle(run):
    assert run(json.dumps([OPEN]).encode("utf-8-sig")) == 0


@pytest.mark.parametrize("command", ["grade {work} --task {draft}", "task start {draft} {work}", "task verify {draft}"])
def test_a_draft_cannot_be_used_and_says_why(run, target, tmp_path, capsys, command):
    run([FIX])
    (tmp_path / "work").mkdir()
    assert main([word.format(work=tmp_path / "work", draft=target / "halve") for word in command.split()]) == 2
    said = " ".join("".join(capsys.readouterr()).split())
    assert "is a draft" in said
    assert "a solution in reference/" in said


def test_striking_out_what_a_draft_lacks_does_not_finish_it(run, target):
    run([FIX])
    task = target / "halve" / "task.toml"
    task.write_bytes(task.read_bytes().replace(b"\n    ", b"\n# "))
    with pytest.raises(InputError, match="no model test suite"):
        load_packet(task.parent)


def behaviours(*pairs):
    return [FIX | {"graded_behaviors": [{"id": name, "desc": text} for name, text in pairs]}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not JSON"),
        (b'["\xff"]', "not JSON"),
        (b'["\\ud800"]', "not JSON"),
        pytest.param(b"[" * 100_000, "not JSON", id="deep"),
        ([], "one or more exercises"),
        (FIX, "must be a list"),
        ([FIX, 3], "Entry 2: Expected `object`"),
        ([{"slug": "a", "type": "implement"}], "Entry 1 ('a'): Object missing required field `brief`"),
        ([FIX | {"graded_behaviors": ["even"]}], "`graded_behaviors[0]`"),
        ([FIX | {"type": "essay"}], "none of: bug-fix"),
        ([FIX | {"brief": " \n"}], "brief is empty"),
        ([FIX | {"type": "ambiguous-spec"}], "no fixed API"),
        ([FIX, OPEN, FIX | {"slug": "Halve"}], "Entry 3 ('Halve'): Entry 1 has that slug"),
        (behaviours(("a-b", "Text")), "'a-b' will name a function"),
        (behaviours(("a", "Text"), ("a", "More")), "listed twice"),
        (behaviours(("a", " ")), "empty `desc`"),
        *(
            ([OPEN, FIX | {"slug": slug}], "A slug names a folder")
            for slug in ("", "..", "../up", "a/b", "a\\b", "-a", "a.", "a b", "a\n", "a\0", "é", "a" * 101)
        ),
    ],
)
def test_a_bad_manifest_is_explained_and_nothing_is_written(run, tmp_path, capsys, content, message):
    assert run(content) == 2
    assert message in " ".join(capsys.readouterr().err.split())
    assert [path.name for path in tmp_path.iterdir()] == ["manifest.json"]


def test_a_missing_manifest(tmp_path, capsys):
    assert main(["task", "import", str(tmp_path / "none.json"), str(tmp_path / "drafts")]) == 2
    assert "Cannot read" in capsys.readouterr().err


def test_nothing_is_overwritten(run, target, capsys):
    run([FIX])
    (target / "halve" / "BRIEF.md").write_text("My own words.")

    assert run([OPEN, FIX]) == 2
    assert "already has halve" in " ".join(capsys.readouterr().err.split())
    assert [path.name for path in target.iterdir()] == ["halve"]
    assert (target / "halve" / "BRIEF.md").read_text() == "My own words."
    assert run([OPEN]) == 0


def test_the_target_is_a_file(run, target, capsys):
    target.parent.mkdir()
    target.write_text("mine")
    assert run([FIX]) == 2
    assert "Cannot make" in capsys.readouterr().err
    assert target.read_text() == "mine"


def test_an_import_that_fails_half_way_is_undone(run, target, monkeypatch):
    write = drafts.write_new_folder

    def fill_the_disk(folder, files):
        if folder.name == OPEN["slug"]:
            raise InputError("No space left on device.")
        write(folder, files)

    monkeypatch.setattr(drafts, "write_new_folder", fill_the_disk)
    assert run([FIX, OPEN]) == 2
    assert list(target.iterdir()) == []
