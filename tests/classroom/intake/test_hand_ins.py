"""Hand-ins as they come, graded and audited."""

import json

import pytest
from sample_batches import write, zipped
from sample_hand_ins import BARE, CODE, HAND_INS
from sample_submissions import codes, grade

import auditor
from auditor.cli.main import main


@pytest.mark.slow
@pytest.mark.parametrize("name", ["path_hack", "one_file", "asserts"])
def test_honest_work_gets_full_marks_in_any_form(tmp_path, name):
    folder = write(tmp_path / "in", HAND_INS[name])
    path = folder / min(HAND_INS[name]) if len(HAND_INS[name]) == 1 else folder

    result = grade(path)

    assert (result.verdict, result.grade.points) == ("pass", 12)
    assert all(bug.caught for bug in result.grade.bugs if "touching" in bug.id)


@pytest.mark.slow
def test_a_mock_under_the_bare_name_is_still_hollow(tmp_path):
    tests = (
        "from unittest.mock import patch\nimport intervals\n\ndef test_it():\n"
        "    with patch('intervals.merge_intervals', return_value=[(0, 5)]):\n"
        "        assert intervals.merge_intervals([(0, 2), (2, 5)]) == [(0, 5)]\n"
    )

    result = grade(write(tmp_path, {"intervals.py": CODE, "test_it.py": tests}))

    assert result.verdict == "fail" and "subject-mocked" in codes(result)


@pytest.mark.slow
def test_a_zip_a_file_and_its_folder_get_the_mutants_of_the_project(tmp_path):
    def mutants(path):
        result = auditor.audit(path, jobs=1)
        assert result.setup.root == str(path)
        return [(mutant.line, mutant.original, mutant.replacement, mutant.status) for mutant in result.mutants]

    write(tmp_path, {"a.zip": zipped({"w/intervals.py": CODE, "w/test_it.py": BARE})})
    one = write(tmp_path / "one", HAND_INS["one_file"])

    expected = mutants(write(tmp_path / "project", HAND_INS["bare"]))
    assert "killed" in {status for *_, status in expected}
    assert mutants(tmp_path / "a.zip") == mutants(one / "hw 1.py") == mutants(one) == expected


def test_check_takes_a_notebook(tmp_path, capsys):
    path = write(tmp_path, HAND_INS["asserts"]) / "Work.ipynb"

    assert main(["check", str(path), "--jobs", "1", "--report", "json:-"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["tests"]["passed"] == 4 and "its cells start at" in result["notices"][-1]


@pytest.mark.parametrize(
    ("name", "content", "more", "why"),
    [
        ("part.py", CODE, [], "--source"),
        ("a.zip", zipped({"notes.txt": ""}), [], "a.zip"),
        ("a.zip", zipped(HAND_INS["bare"]), ["--watch"], "needs a folder"),
    ],
    ids=["module", "no code", "watch"],
)
def test_a_file_that_is_no_project(tmp_path, capsys, name, content, more, why):
    assert main(["mutate", str(write(tmp_path, {name: content}) / name), *more]) == 2
    message = capsys.readouterr().err
    assert why in message and "audit-submission" not in message
