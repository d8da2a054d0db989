"""Scoring a stored result again, and the grader's last word. Nothing here runs a test."""

import json
from dataclasses import replace

import msgspec
import pytest
from sample_results import mutant, typical_result
from sample_submissions import PACKETS, codes, prepared, row

from auditor.classroom.grading.facts import Facts
from auditor.classroom.grading.overrides import Override, read_overrides
from auditor.classroom.grading.redaction import candidate_view
from auditor.classroom.grading.regrading import conclude, observed_digest, regrade
from auditor.classroom.packets.format import Row
from auditor.classroom.packets.problems import PacketProblem
from auditor.classroom.packets.rubric import spell_out
from auditor.core import Coverage, InputError, SourceReport
from auditor.reporting import Screen, render_report, render_summary
from auditor.results import Failure, Result, to_json

SLOTS, OPEN = prepared().packet, prepared(PACKETS / "open").packet
TOUCHING = "touching-stays-apart"
NOT_GRADED = Result(command="grade", verdict="error", error=Failure("numpy is missing.", "Install it."))


def changed(packet, **keys):
    task = msgspec.structs.replace(packet.task, **keys)
    rubric, pass_mark = spell_out(task, packet.behaviours)
    return replace(packet, task=task, rubric=rubric, pass_mark=pass_mark)


def stored(packet=SLOTS, **fields):
    usual = {"digest": observed_digest(packet), "collected": 6, "sound": list("abcdef"), "callers": 6}
    facts = Facts([], fields.pop("wrong", {}), **usual | fields)
    result = Result(command="grade", verdict="pass", mutants=[*facts.mutants], files=[*facts.files])
    return msgspec.convert(json.loads(to_json(conclude(result, packet, facts))), Result)


def stored_open(code="def price(grams):\n    return 5 if grams > 100 else 2\n"):
    files = [SourceReport(path="postage.py", text=code, covered_lines=[1])]
    return stored(OPEN, files=files, coverage=Coverage(100, 100), mutants=[mutant("m", status="killed")])


def texts(result):
    kinds = ("html", "markdown", "junit", "gradescope", "github", "sarif")
    return [render_summary(result, Screen()), *(render_report(kind, result).decode() for kind in kinds)]


def test_the_same_packet_gives_the_same_result():
    result = stored(wrong={"nested": "f(1)"})
    again = regrade(result, SLOTS)

    assert again.grade.hashes.pop("packet") == SLOTS.digest
    assert again == result
    assert b"f(1)" not in to_json(candidate_view(again))


def test_a_new_rubric_replaces_the_points_the_verdict_and_its_own_findings():
    result = stored()
    rubric = (Row(id="many", title="Many", measure="sound-tests", at_least=8, points=4, partial=True),)

    again = regrade(result, changed(SLOTS, rubric=rubric, pass_mark=3))

    assert (result.verdict, codes(result, "error")) == ("fail", {"bug-survived", "missing-case"})
    assert (again.verdict, again.grade.points, codes(again, "error")) == ("pass", 3, set())
    assert regrade(result, changed(SLOTS, rubric=rubric, pass_mark=3.5)).verdict == "fail"


def test_the_digest_follows_what_runs_and_not_the_wording():
    bugs = {name: msgspec.structs.replace(bug, hint="Other.") for name, bug in SLOTS.bugs.items()}
    reworded = changed(SLOTS, title="New", pass_mark=1, rubric=(), show_failing_input=True, bugs=bugs)
    others = [
        changed(SLOTS, seed=5),
        replace(SLOTS, checks=SLOTS.checks + b"#"),
        replace(SLOTS, starter={}),
        replace(SLOTS, bug_files={**SLOTS.bug_files, TOUCHING: {}}),
    ]

    assert observed_digest(replace(reworded, brief="")) == observed_digest(SLOTS)
    for packet in others:
        with pytest.raises(InputError, match="changed in what it runs"):
            regrade(stored(), packet)


def test_a_new_rubric_that_needs_an_unjudged_mutant_gives_no_grade():
    lax = changed(SLOTS, rubric=SLOTS.task.rubric[:1], pass_mark=1)
    result = stored(lax, catchers={TOUCHING: ["a"]}, mutants=[mutant("m", status="error", breaks=["touching"])])

    assert (result.verdict, regrade(result, SLOTS).verdict) == ("pass", "error")


def test_a_slip_must_cost_something():
    with pytest.raises(PacketProblem, match="cost nothing"):
        changed(SLOTS, wrong_solution_fails=False)


def test_no_row_gives_points_for_what_nothing_checked():
    rubric = (Row(id="m", title="M", measure="mutation-score", points=4), *SLOTS.task.rubric[1:2])
    packet = changed(SLOTS, rubric=rubric, pass_mark=None)

    assert (stored(packet).grade.points, stored(packet).grade.open_points) == (2, 4)
    assert (stored(packet, sound=[]).grade.points, stored(packet, sound=[]).grade.open_points) == (0, 0)


def test_a_right_red_test_is_not_blamed_for_the_mutants_that_it_could_not_try():
    facts = {"catchers": {TOUCHING: ["a"]}, "mutants": [mutant("m", breaks=["touching"])], "wrong": {"empty": "f()"}}

    assert [stored(**facts, vindicated=tests).grade.points for tests in (["a"], ["b"])] == [12, 9]


def test_a_reviewers_points_are_open_until_given():
    result = stored_open()

    assert (result.verdict, result.grade.points, result.grade.open_points) == ("pass", 14, 6)
    assert (result.grade.pass_mark, row(result, "design").is_failed) == (9.8, False)
    assert all("6 open for a reviewer" in text for text in texts(candidate_view(result)))

    reviewed = regrade(result, OPEN, Override(rows={"design": 4, "mutants": 3}))

    assert (reviewed.grade.points, reviewed.grade.open_points, reviewed.grade.pass_mark) == (13, 0, 14)
    assert reviewed.verdict == "fail"
    assert [(each.id, each.replaced_points) for each in reviewed.override.rows] == [("mutants", 8), ("design", None)]


def test_a_person_can_say_that_the_job_was_done():
    result = stored_open("def price(grams):\n    return 2\n")
    again = regrade(result, OPEN, Override(rows={"job-done": True}))

    assert [(each.verdict, each.grade.points) for each in (result, again)] == [("fail", 0), ("pass", 14)]


def test_a_dismissed_bug_costs_nothing_and_takes_nothing_from_one_who_caught_it():
    usual = changed(SLOTS, rubric=(Row(id="bugs", title="B", measure="named-bugs", points=30, partial=True),))
    dismissal = Override(dismiss=(TOUCHING,))
    caught, missed = (stored(usual, catchers={bug: ["a"]}) for bug in (TOUCHING, "nested-shortens"))

    assert [regrade(each, usual, dismissal).grade.points for each in (caught, missed)] == [5, 6]
    again = regrade(stored(), SLOTS, dismissal)
    assert (again.verdict, again.grade.points, again.override.dismissed) == ("pass", 12, [TOUCHING])
    assert regrade(stored(sound=[]), SLOTS, dismissal).grade.points == 2


def test_an_override_shows_with_what_it_replaced_and_can_be_taken_back():
    result = regrade(stored(), SLOTS)
    again = regrade(result, SLOTS, Override(points=10.5, verdict="pass", comment="Seen in <b>person"))

    assert (again.verdict, again.grade.points) == ("pass", 10.5)
    for view in (again, candidate_view(again)):
        assert json.loads(to_json(view))["override"]["replaced_points"] == 6
        for text in texts(view):
            assert "audit gave 6 points and the verdict fail" in " ".join(text.split())
            assert "Seen in" in text
    assert b"<b>person" not in render_report("html", again)
    assert regrade(again, SLOTS) == result


@pytest.mark.parametrize(
    ("result", "packet", "override", "verdict", "points"),
    [
        (NOT_GRADED, SLOTS, Override(points=9), "pass", 9),
        (NOT_GRADED, SLOTS, Override(rows={"cases": 2}), "fail", 2),
        (NOT_GRADED, SLOTS, Override(verdict="fail"), "fail", None),
        (NOT_GRADED, SLOTS, Override(comment="See me."), "error", None),
        (NOT_GRADED, None, Override(points=3, verdict="pass"), "pass", 3),
        (typical_result(), None, Override(points=80, verdict="fail"), "fail", 80),
    ],
)
def test_an_override_needs_no_grade_and_no_packet(result, packet, override, verdict, points):
    again = regrade(result, packet, override)

    assert (again.verdict, again.points) == (verdict, points)
    assert all("audit gave" in text for text in texts(candidate_view(again)))
    assert regrade(again, packet) == result


FILE = """\
dismiss = ["gap-is-bridged"]

["Zoë Ng"]
Points = 7.5
verdict = "Pass"
comment = "Fine."

[bob]
rows.cases = 1
rows.green-suite = true
dismiss = "nested-shortens"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_as_people_save_it(tmp_path, encoding):
    (path := tmp_path / "o.toml").write_bytes(FILE.replace("\n", "\r\n").encode(encoding))

    overrides = read_overrides(path)
    overrides.check(SLOTS)

    assert overrides.of("x", "ZOE\u0308 NG") == Override(7.5, {}, "pass", ("gap-is-bridged",), "Fine.")
    assert overrides.of("bob").rows == {"cases": 1, "green-suite": True}
    assert overrides.of("bob").dismiss == ("gap-is-bridged", "nested-shortens")
    assert overrides.of("eve") == Override(dismiss=("gap-is-bridged",))
    assert overrides.unmatched(["Bob"]) == ["Zoë Ng"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[a]\npoint = 1", "Did you mean `points`"),
        ("[a]\nrows.case = 1", "unknown row `case`"),
        ("[a]\nrows.bug.one = 1", "unknown row `bug.one`"),
        ("dismiss = ['nope']", "unknown bug `nope`"),
        ("[a]\npoints = 13", "the task has 12"),
        ("[a]\nrows.cases = 3", "`cases` has 2"),
        ("[a]\npoints = nan", "from 0 up"),
        ("[a]\npoints = '5'", "without quotes"),
        ("[a]\npoints = 1\nrows.cases = 1", "both"),
        ("[a]\nverdict = 'ok'", '"pass" or "fail"'),
        ("[a.b]\npoints = 1", "dotted name"),
        ("[Ada Lovelace]", "line 1"),
        ("points = 1", "outside any submission"),
        ("[a]\n[A]", "one submission"),
        ("# \xe9", "not UTF-8"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, complaint):
    (path := tmp_path / "o.toml").write_bytes(text.encode("latin-1"))

    with pytest.raises(InputError, match=complaint):
        read_overrides(path).check(SLOTS)
