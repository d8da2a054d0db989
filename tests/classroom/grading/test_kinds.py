"""The kinds of task beyond a bug fix, each on a tiny packet."""

import pytest
from sample_submissions import PACKETS, codes, grade, prepared, row, submission

import auditor
from auditor.classroom.grading.redaction import candidate_view
from auditor.classroom.packets.handout import hand_out

REPAIR, FEATURE, IMPLEMENT, OPEN = (PACKETS / name for name in ("repair", "feature", "implement", "open"))


def test_shipped_tests_and_their_copies_earn_nothing_and_may_not_be_skipped(tmp_path):
    files = {
        "tests/test_copy.py": "from clamp import clamp\n\ndef test_mine():\n    assert clamp(9, 0, 5) == 5\n",
        "tests/conftest.py": (
            "def pytest_collection_modifyitems(items):\n"
            "    items[:] = [item for item in items if item.name != 'test_below']\n"
        ),
    }

    result = grade(submission(tmp_path / "s", files, REPAIR), REPAIR)

    assert result.verdict == "fail"
    assert [f.message for f in result.findings if f.code == "shipped-test-changed"] == [
        "test_below, which came with the task, is skipped or kept from running."
    ]
    assert row(result, "cases").evidence.startswith("0 distinct")
    assert not any(bug.caught for bug in result.grade.bugs)
    assert result.score == 0


def test_a_feature_is_mutated_only_where_it_changed_and_private_state_still_earns(tmp_path):
    tests = """\
import pytest
from tally import NothingToUndo, Tally

def test_undo():
    tally = Tally()
    tally.add(2)
    assert tally.add(5) == 7
    assert tally.undo() == 2
    assert tally._undone == 1

def test_nothing_to_undo():
    with pytest.raises(NothingToUndo):
        Tally().undo()
"""
    core = prepared(FEATURE).packet.reference["tally/core.py"].decode()
    core = core.replace("self._amounts.pop()", "self._amounts.pop()\n        self._undone = 1")

    result = grade(submission(tmp_path / "s", {"tally/core.py": core, "tests/test_it.py": tests}, FEATURE), FEATURE)

    assert {mutant.function for mutant in result.mutants} == {"Tally.undo"}
    assert result.grade.left_out_tests == ["tests/test_it.py::test_undo"]
    assert {bug.id: bug.caught for bug in result.grade.bugs} == {"first-for-last": False, "wrong-error": True}
    assert "kills its like" in row(result, "bug.first-for-last").evidence
    assert (result.verdict, result.grade.points, result.grade.open_points) == ("pass", 9, 1)


def test_a_regression_is_named_with_the_steps_that_show_it(tmp_path):
    core = prepared(FEATURE).packet.reference["tally/core.py"].decode().replace("sum(self._amounts)", "amount", 1)

    result = grade(submission(tmp_path / "s", {"tally/core.py": core}, FEATURE), FEATURE)

    (finding,) = [finding for finding in result.findings if finding.code == "wrong-solution"]
    assert "worked in the starter" in finding.message
    assert finding.evidence.startswith("Tally(); add(")
    assert row(result, "undoing").points == 4


def test_named_bugs_reach_a_command_line_in_a_subprocess(tmp_path):
    files = {
        "shout/__main__.py": '"""Shouts."""\nfrom __future__ import annotations\nfrom shout.cli import main\nmain()\n',
        "shout/cli.py": "import sys\nfrom shout import loud\n\ndef main():\n    print(loud(' '.join(sys.argv[1:])))\n",
        **prepared(IMPLEMENT).packet.model,
    }

    result = grade(submission(tmp_path / "s", files, IMPLEMENT), IMPLEMENT)

    assert result.verdict == "pass"
    assert [bug.caught_by for bug in result.grade.bugs] == [
        ["tests/test_shout.py::test_loud", "tests/test_shout.py::test_command"],
        ["tests/test_shout.py::test_command"],
    ]


@pytest.mark.parametrize("task", [IMPLEMENT, OPEN], ids=["implement", "open"])
def test_an_untouched_empty_starter_fails_with_no_points(task, tmp_path):
    hand_out(prepared(task).packet, tmp_path / "s")

    result = auditor.grade(tmp_path / "s", task, view="candidate")

    assert result.grade.view == "candidate"
    assert (result.verdict, result.grade.points, codes(result)) == ("fail", 0, {"wrong-solution"})


def test_an_open_task_is_graded_on_coverage_and_mutants(tmp_path):
    tests = "import pytest\nfrom postage import price\n\n@pytest.mark.parametrize('grams', range(1, 7))\n"
    tests += "def test_light(grams):\n    assert price(grams) == 2\n"

    result = grade(submission(tmp_path / "s", {"test_postage.py": tests}, OPEN), OPEN)

    assert result.verdict == "fail"
    assert (row(result, "cases").points, row(result, "lines").points) == (2, round(2 * 75 / 90, 2))
    assert all(mutant.breaks is None for mutant in result.mutants)
    assert result.grade.prompts and not candidate_view(result).grade.prompts
