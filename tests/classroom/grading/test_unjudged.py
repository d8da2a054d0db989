"""A submission gains nothing from what was not judged, or from what it asks us to leave out."""

from dataclasses import replace

import msgspec
import pytest
from sample_batches import PROJECT, audit_batch, under, write
from sample_results import mutant
from sample_submissions import prepared, submission

from auditor.classroom.grading.facts import Facts
from auditor.classroom.grading.measures import read
from auditor.classroom.grading.own_mutants import plant_own
from auditor.classroom.grading.scoring import passes, score
from auditor.classroom.grading.submission import as_project
from auditor.classroom.grading.unjudged import require_judgement
from auditor.core import CannotAudit, Coverage, Filtered, InputError, UnauditedFile
from auditor.project import Tree
from auditor.results import load_result

GOOD = Facts([], {}, collected=4, sound=list("abcd"), callers=4, catchers={"touching-stays-apart": ["a"]})


def with_mutants(*statuses, **fields):
    return replace(GOOD, mutants=[mutant(s, status=s, breaks=["touching"], reason="lost") for s in statuses], **fields)


def project_of(folder, files):
    return as_project(prepared(), Tree(submission(folder, files), sandbox=True), 1)


def test_a_grade_that_depends_on_an_unjudged_mutant_is_not_given():
    with pytest.raises(CannotAudit, match=r"depends on 1 mutant that could not be judged.*: lost"):
        require_judgement(prepared().packet, with_mutants("error"))


@pytest.mark.parametrize(
    ("facts", "passed"),
    [
        (with_mutants("error", "killed"), True),
        (with_mutants("error", "killed", sound=["a"]), False),
        (with_mutants("error", counterexamples={"nested": "f(1)"}), False),
    ],
)
def test_one_that_does_not_is(facts, passed):
    require_judgement(prepared().packet, facts)
    assert passes(score(prepared().packet, facts)[0]) == passed


@pytest.mark.parametrize(
    ("measure", "facts", "value"),
    [
        ("mutation-score", with_mutants("killed", "error", "error", "error"), 25),
        ("mutation-score", with_mutants("error"), 0),
        ("mutation-score", with_mutants("killed", invalid_files=["a.py"]), 0),
        ("line-coverage", with_mutants(coverage=Coverage(100), invalid_files=["a.py"]), 0),
    ],
)
def test_unjudged_work_earns_nothing(measure, facts, value):
    packet = prepared().packet
    assert read(msgspec.structs.replace(packet.rubric[0], measure=measure), packet, facts).value == value


def test_only_the_solutions_files_count_as_unaudited(tmp_path):
    files = {"slotmerge/bad.py": "def f(:\n", "slotmerge/latin.py": b"'\xe9'", "scratch.py": b"'\xe9'"}
    found = plant_own(project_of(tmp_path, files)).unaudited
    assert found == [UnauditedFile("slotmerge/bad.py", True), UnauditedFile("slotmerge/latin.py", True)]


@pytest.mark.parametrize("text", ["x = 1\n" * 70_000, "#" * 17 * 1024**2], ids=["tokens", "bytes"])
def test_a_huge_solution_is_refused_and_a_huge_script_beside_it_is_not(tmp_path, text):
    with pytest.raises(InputError, match=r"slotmerge/huge\.py"):
        project_of(tmp_path / "a", {"slotmerge/huge.py": text})
    assert project_of(tmp_path / "b", {"huge.py": text}).findings == ()


def test_a_submissions_pragmas_and_settings_have_no_say_in_a_batch(tmp_path):
    honest = plant_own(project_of(tmp_path / "honest", PROJECT)).candidates
    settings = '\n[tool.mutmut]\ndo_not_mutate_patterns = ["."]\ndisable_mutation_types = ["operator"]\n'
    settings += '[tool.audit]\nexclude = ["*/intervals.py"]\n[tool.audit.dismiss]\n'
    settings += "".join(f'{each.mutant.id} = "no"\n' for each in honest)
    hiding = {
        "pyproject.toml": PROJECT["pyproject.toml"] + settings.encode(),
        "slotmerge/intervals.py": b"# pragma: no mutate start\n" + PROJECT["slotmerge/intervals.py"],
    }
    assert audit_batch(write(tmp_path / "in", under("ada", PROJECT | hiding)), tmp_path / "out") == 0
    (result,) = map(load_result, (tmp_path / "out").rglob("result.json"))
    assert {mutant.id for mutant in result.mutants if mutant.breaks is not None} == {c.mutant.id for c in honest}
    assert (result.filtered, result.score_unfiltered) == (Filtered(), result.score)
