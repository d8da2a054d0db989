"""Grading one submission."""

from __future__ import annotations

import time
from importlib import metadata
from pathlib import Path

from msgspec.structs import replace

from auditor.checks import INSENSITIVE
from auditor.classroom.grading.assessment import Assessment, assess
from auditor.classroom.grading.environment import require_for_skipped
from auditor.classroom.grading.facts import Facts
from auditor.classroom.grading.prepared import PreparedTask
from auditor.classroom.grading.scoring import passes, score
from auditor.classroom.grading.submission import as_project, digest, find_claims
from auditor.classroom.grading.unjudged import require_judgement
from auditor.classroom.intake.submission import open_submission
from auditor.classroom.packets.model import Packet
from auditor.core import Coverage, Finding, InputError, Observer, Setup
from auditor.project import Tree
from auditor.results import Result, assemble, setup_of
from auditor.version import __version__


def grade_submission(
    prepared: PreparedTask,
    path: Path,
    *,
    claims: Path | None = None,
    jobs: int | None = None,
    observer: Observer | None = None,
) -> Result:
    """The staff's view of a folder, a zip or a tarball. Where there can be no grade, this raises `AuditError`."""
    with open_submission(path, prepared.packet) as hand_in:
        tree = Tree(hand_in.root, sandbox=True)
        hashes = {"packet": prepared.packet.digest, "submission": digest(tree)}
        result = _grade(prepared, tree, claims, jobs, observer or Observer())
    assert result.grade
    result.notices.extend(hand_in.notes)
    setup = result.setup
    versions = {"audit": __version__, "python": setup.python_version, "pytest": setup.pytest_version}
    versions |= {name: metadata.version(name) for name in ("coverage", "libcst")}
    result.grade.hashes, result.grade.versions = hashes, {name: text for name, text in versions.items() if text}
    if not hand_in.root.is_relative_to(path.resolve()):
        setup.root = str(path.resolve())  # What it was unpacked or arranged in is gone.
    return result


def _grade(prepared: PreparedTask, tree: Tree, claims: Path | None, jobs: int | None, observer: Observer) -> Result:
    began, packet = time.monotonic(), prepared.packet
    project = as_project(prepared, tree, jobs)
    if project is None:
        return _without_solution(prepared, tree)
    observer.chosen(setup_of(project))
    if claims is None:
        claims = find_claims(tree, packet.task.claims)
    elif not claims.exists():
        claims = find_claims(tree, claims.as_posix()) or claims
    assessment = assess(prepared, project, claims, observer)
    result = assemble(project, assessment.evidence, assessment.planting, began, command="grade")
    if packet.task.claims and claims is None:
        message, remedy = f"There is no {packet.task.claims}.", "The brief asks for one; its absence costs nothing."
        result.findings.append(Finding(code="no-report", severity="note", message=message, remedy=remedy))
    facts = _facts(assessment, result)
    result = _with_grade(result, packet, facts)
    if result.verdict == "fail" and not assessment.checked.counterexamples:
        require_for_skipped(project, packet, assessment.evidence.baseline)
    require_judgement(packet, facts)
    return result


def _facts(assessment: Assessment, result: Result) -> Facts:
    evidence, shipped, trial = assessment.evidence, assessment.shipped, assessment.trial
    ids = evidence.collection
    reasons = dict.fromkeys(evidence.sound - evidence.distinct_sound, "repeats another case")
    reasons |= {index: flaw.reason for index, flaw in evidence.unsound.items()}
    unsound = {ids[i]: f"{ids[i]} {reason.rstrip('.')}." for i, reason in sorted(reasons.items()) if i not in shipped}
    catching = set().union(*trial.catchers.values()).difference(shipped, *(group[1:] for group in evidence.repeats))
    return Facts(
        findings=result.findings,
        counterexamples=assessment.checked.counterexamples,
        collected=len(ids),
        sound=[ids[index] for index in sorted(evidence.distinct_sound - shipped)],
        unsound=unsound,
        shipped=len(shipped),
        side_checks=[ids[i] for i, flaw in evidence.unsound.items() if flaw.code == INSENSITIVE and i in catching],
        callers=len(evidence.callers - shipped),
        catchers={bug: [ids[index] for index in tests] for bug, tests in trial.catchers.items()},
        left_out=[ids[index] for index in sorted(trial.left_out)],
        substitutes={bug: (ids[index], mutant) for bug, (index, mutant) in assessment.substitutes.items()},
        mutants=result.mutants,
        coverage=result.coverage if evidence.baseline.kept else Coverage(),
        invalid_files=[file.path for file in result.unaudited],
    )


def _with_grade(result: Result, packet: Packet, facts: Facts) -> Result:
    grade, findings = score(packet, facts)
    grade.candidate_hints = packet.task.hints
    return replace(result, grade=grade, findings=findings, verdict="pass" if passes(grade) else "fail")


def _without_solution(prepared: PreparedTask, tree: Tree) -> Result:
    """Work that was never done fails. A folder that has nothing to do with the task is more likely a wrong call."""
    packet = prepared.packet
    wanted = " or ".join(sorted(packet.packages))
    starts_empty = packet.solution.keys().isdisjoint(packet.starter)
    if not starts_empty and not any(name in tree.skim(path) for path in tree.python_files for name in packet.packages):
        raise InputError(
            f"{tree.root} has no Python source for the task {packet.name}: nothing is called {wanted}.",
            "Give the root of the submission, and check --task.",
        )
    message = f"The submission has no package or module called {wanted}."
    findings = [Finding(code="wrong-solution", severity="error", message=message, remedy="Use the brief's names.")]
    setup = Setup(root=str(tree.root), python=str(prepared.python), python_reason=prepared.python_reason)
    result = Result(tool_version=__version__, command="grade", verdict="fail", setup=setup)
    return _with_grade(result, packet, Facts(findings, dict.fromkeys(packet.behaviours, message), has_run=False))
