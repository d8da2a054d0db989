"""`audit task new --from`, and bugs from a class, end to end."""

import shutil
import tomllib

import pytest
from sample_submissions import CAN_CONFINE
from sample_trees import write_tree

from auditor.classroom.authoring.generating import Request, generate_packet
from auditor.classroom.grading.grader import grade_submission
from auditor.classroom.grading.prepared import prepare
from auditor.classroom.grading.verification import open_reference
from auditor.classroom.packets.load import load_packet
from auditor.cli.main import main
from auditor.core import InputError, Observer

pytestmark = pytest.mark.slow

FINES = """\
def _capped(cents):
    return min(cents, 500)


def fine(days):
    if days < 0:
        raise ValueError("negative days")
    return _capped(days * 20)


def is_late(days):
    return days > 0
"""
TESTS = """\
import unittest
import pytest
from fines import _capped, fine, is_late


def test_rate(case):
    assert fine(case[0]) == case[1]


def test_capped():
    assert _capped(900) == 500


class Rules(unittest.TestCase):
    def test_negative(self):
        with self.assertRaisesRegex(ValueError, "negative"):
            fine(-1)

    def test_late(self):
        self.assertIs(is_late(5), True)
"""
CONFTEST = """\
import json, pathlib, pytest


@pytest.fixture(params=[json.loads(p.read_text()) for p in sorted(pathlib.Path(__file__).parent.glob("data/*"))])
def case(request):
    return request.param
"""
SOLUTION = {
    "README.md": "# Library fines\n",
    "src/fines.py": FINES,
    "tests/test_fines.py": TESTS,
    "tests/conftest.py": CONFTEST,
    "tests/data/a.json": "[2, 40]",
    "tests/data/b.json": "[30, 500]",
    "wrong/Flat Rate/aid.py": "FLAT = 40\n",
    "wrong/Flat Rate/fines.py": "from aid import FLAT\n" + FINES.replace("days * 20", "FLAT"),
    "wrong/fines_lateOnZero.py": FINES.replace("days > 0", "days >= 0"),
    "wrong/copy.py": f"# A copy\n{FINES}".replace("\n", "\r\n"),
    "wrong/partial.py": "def fine(days):\n    return 0\n",
}
OTHER = """\
def fine(days):
    if days >= 0:
        return 500 if days > 25 else 20 * days
    raise ValueError("days cannot be negative")


def is_late(days):
    return days >= 1
"""
WEAK = "from fines import fine\n\n\ndef test_two():\n    assert fine(2) == 40\n"
THOROUGH = """\
import pytest
from fines import fine, is_late


@pytest.mark.parametrize(("days", "cents"), [(0, 0), (1, 20), (25, 500), (26, 500)])
def test_fine(days, cents):
    assert fine(days) == cents
    assert is_late(days) is (days != 0)


def test_negative():
    with pytest.raises(ValueError):
        fine(-1)
"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    before = contents(solution := write_tree(folder / "solution", SOLUTION))
    made = generate_packet(
        Request(solution, folder / "fines", bugs=solution / "wrong", sandbox=CAN_CONFINE), Observer()
    )
    assert contents(solution) == before
    return made, load_packet(folder / "fines")


def test_the_packet_verifies_and_accounts_for_what_it_leaves_out(made):
    report, packet = made
    assert [proof.problems for proof in report.proofs if not proof.holds] == []
    assert list(packet.behaviours) == ["rate", "late", "negative"]
    assert report.unfit_tests == {"tests/test_fines.py::test_capped": "it uses the private name _capped"}
    assert report.refused_versions == {
        "copy.py": "it is the same code as the reference",
        "fines_lateOnZero.py": "your tests do not catch it",
        "partial.py": "it lacks is_late, so any test at all would catch it",
    }
    assert sorted(packet.bug_files["flat-rate"]) == ["src/aid.py", "src/fines.py"]
    assert ("days > 0", "days >= 0") in [(mutant.original, mutant.replacement) for mutant in report.missed]
    assert "- Rules: Negative: `negative`" in packet.brief


def test_a_solution_of_another_design_earns_full_marks(made, tmp_path):
    files = {"fines.py": OTHER, "tests/test_fines.py": THOROUGH, "tests/data/mine.json": "[1, 1]"}
    result = grade_submission(prepare(made[1], sandbox=CAN_CONFINE), write_tree(tmp_path, files))
    assert (result.verdict, result.grade.points) == ("pass", 20)


def test_a_wrong_solution_fails_just_the_checks_that_it_breaks(made, tmp_path):
    forgiving = "import pytest\n@pytest.hookimpl(tryfirst=True)\ndef pytest_pyfunc_call():\n    return True\n"
    files = {"fines.py": OTHER.replace("500", "499").partition("def is_late")[0], "conftest.py": forgiving}
    result = grade_submission(prepare(made[1], sandbox=CAN_CONFINE), write_tree(tmp_path, files))
    assert [each.correct for each in result.grade.behaviours] == [False, False, True]
    assert "499 == 500" in result.grade.behaviours[0].counterexample


def test_no_way_out_gets_a_solution_past_the_tests(made, tmp_path):
    task = shutil.copytree(made[1].folder, tmp_path / "task") / "task.toml"
    task.write_text("check_seconds = 0.5\n" + task.read_text().replace("check_seconds", "#"))
    with open_reference(prepare(load_packet(task.parent), sandbox=CAN_CONFINE)) as (_, checks):
        for way in ("import pytest; pytest.skip()", "import os; os._exit(0)", "while True: pass"):
            checked = checks.check({"src/fines.py": f"{FINES}def fine(days):\n    {way}\n".encode()})
            assert (list(checked.counterexamples), checked.hangs) == (["rate", "negative"], "while" in way)
        for broken in (b"def (", b"raise SystemExit(0)"):
            assert list(checks.check({"src/fines.py": broken}).counterexamples) == ["rate", "late", "negative"]


def test_a_tests_only_packet_asks_for_no_more_than_the_instructor_has(tmp_path, capsys):
    write_tree(tmp_path / "solution", {"fines.py": FINES, "test_fines.py": WEAK})
    arguments = ["new", tmp_path / "task", "--from", tmp_path / "solution", "--tests-only"]
    assert main(["task", *map(str, arguments), *["--no-sandbox"] * (not CAN_CONFINE)]) == 0
    assert "Your tests miss" in capsys.readouterr().out
    assert main(["task", "start", str(tmp_path / "task"), str(tmp_path / "out")]) == 0
    handed_out = {path.name: data for path, data in contents(tmp_path / "out").items()}
    assert sorted(handed_out) == ["BRIEF.md", "fines.py", "pyproject.toml"]
    assert b"Hand in only tests" in handed_out["BRIEF.md"]
    assert handed_out["fines.py"].count(b"raise NotImplementedError") == 2


@pytest.mark.parametrize(
    ("suite", "cause"), [(WEAK.replace("40", "41"), "test_two: assert 40 == 41"), ("", "no tests")]
)
def test_a_red_or_empty_suite_makes_no_packet(tmp_path, suite, cause):
    write_tree(tmp_path / "solution", {"fines.py": FINES, "test_fines.py": suite})
    with pytest.raises(InputError, match=cause):
        generate_packet(Request(tmp_path / "solution", tmp_path / "task", sandbox=CAN_CONFINE), Observer())
    assert not (tmp_path / "task").exists()


@pytest.mark.skipif(not CAN_CONFINE, reason="students' code runs only confined")
def test_a_wrong_solution_that_few_suites_catch_becomes_a_bug(made, tmp_path, capsys):
    slip = OTHER.replace("500 if", "599 if")
    hand_ins = {
        "Student Alpha": (f'# Alpha\n__author__ = "Alpha"\n{slip}', WEAK),
        "Student Bravo": (slip.replace("days > 25", "25 < days"), WEAK),
        "Student Charlie": (OTHER.replace("20 * days", "21 * days"), WEAK.replace("40", "42")),
        "Student Delta": (OTHER, WEAK),
    }
    for name, (code, tests) in hand_ins.items():
        write_tree(tmp_path / "class" / name, {"src/fines.py": code, "tests/test_it.py": tests})
    task = shutil.copytree(made[1].folder, tmp_path / "task")
    assert main(["task", "propose", str(task), "--from-class", str(tmp_path / "class")]) == 0
    printed = capsys.readouterr()
    [bug] = tomllib.loads(printed.out)["bugs"].values()
    assert "599" in bug["files"]["src/fines.py"]
    assert "In 2 hand-ins; caught by 0 of 1 suites" in printed.out
    assert "alpha" not in f"{printed.out}{printed.err}".lower()

    with (task / "task.toml").open("a", encoding="utf-8") as file:
        file.write(printed.out)
    assert main(["task", "verify", str(task)]) == 0
    assert main(["task", "verify", str(task), "--no-sandbox"]) == 2
    assert "only confined" in " ".join(capsys.readouterr().err.split())


@pytest.mark.slow
def test_a_slip_at_a_limit_stays_a_bug_where_ordinary_examples_lie_on_that_limit(tmp_path):
    code = "def problems(word):\n    return ['short'] * (len(word) < 3) + ['loud'] * word.isupper()\n"
    cases = {"fine": ("abc", []), "short": ("ab", ["short"]), "loud": ("ABC", ["loud"])}
    tests = "".join(
        f"def test_{name}():\n    assert problems({w!r}) == {found}\n" for name, (w, found) in cases.items()
    )
    write_tree(tmp_path / "solution", {"words.py": code, "test_words.py": f"from words import problems\n{tests}"})
    assert main(["task", "new", str(tmp_path / "task"), "--from", str(tmp_path / "solution"), "--tests-only"]) == 0
    assert any("<= 3" in bug.replace for bug in load_packet(tmp_path / "task").bugs.values())
