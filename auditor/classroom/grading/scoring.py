"""From the facts to the scorecard and its findings."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence

from auditor.classroom.grading.facts import Facts
from auditor.classroom.grading.measures import NOTHING_RAN, is_tested, listed, read
from auditor.classroom.packets.format import COUNTING_MEASURES, Row
from auditor.classroom.packets.model import Packet
from auditor.classroom.packets.rubric import CONDITION_IDS
from auditor.core import Finding, Severity, plural
from auditor.results import Grade, GradedBehaviour, GradedBug, GradeRow

_NOT_GREEN = ("no-tests", "collection-error", "failing-tests", "flaky-test")


def score(packet: Packet, facts: Facts) -> tuple[Grade, list[Finding]]:
    """The grade, and all of the findings: those of the facts, and those that the rubric adds."""
    rows = [_mark(row, packet, facts) for row in packet.rubric]
    findings = list(facts.findings)
    if facts.has_run:
        findings = [*_wrong_solution(packet, facts), *findings, *_shortfalls(packet, facts, rows)]
    grade = Grade(
        task=packet.name,
        title=packet.task.title,
        kind=packet.task.kind,
        points=round(sum(row.points for row in rows), 2),
        max_points=packet.max_points,
        pass_mark=packet.pass_mark,
        rows=[*rows, *_conditions(packet, facts, findings)],
        behaviours=[_behaviour(name, packet, facts) for name in packet.behaviours],
        bugs=[_bug(name, packet, facts) for name in packet.bugs],
        left_out_tests=list(facts.left_out),
        prompts=list(packet.task.prompts),
    )
    return grade, findings


def passes(grade: Grade) -> bool:
    return grade.points >= grade.pass_mark and all(row.passed for row in grade.rows if row.mandatory)


def _mark(row: Row, packet: Packet, facts: Facts) -> GradeRow:
    reading = read(row, packet, facts)
    needed = (1 if row.measure in COUNTING_MEASURES else 100) if row.at_least is None else row.at_least
    passed = reading.value >= needed
    share = 1 if passed else reading.value / needed if row.partial else 0
    return GradeRow(
        id=row.id,
        title=row.title,
        points=round(row.points * share, 2),
        max_points=row.points,
        mandatory=row.mandatory,
        passed=passed,
        evidence=reading.evidence,
        remedy="" if passed else reading.remedy,
    )


def _conditions(packet: Packet, facts: Facts, findings: Sequence[Finding]) -> Iterator[GradeRow]:
    def condition(name: str, title: str, problem: str, otherwise: str, remedy: str) -> GradeRow:
        return GradeRow(
            id=name,
            title=title,
            mandatory=True,
            passed=not problem,
            evidence=problem or otherwise,
            remedy=remedy if problem else "",
        )

    correct, green, clean = CONDITION_IDS
    if packet.behaviours:
        wrong = listed(f"Wrong: {packet.behaviours[name].title}." for name in facts.counterexamples)
        passed = f"It passes {plural(len(packet.behaviours), 'hidden check')}."
        yield condition(correct, "The solution is correct", wrong, passed, "Hold the solution against the brief.")
    red = (
        listed(finding.message for finding in findings if finding.code in _NOT_GREEN) if facts.has_run else NOTHING_RAN
    )
    yield condition(green, "The suite is green every time", red, "No test failed in any run.", "See the findings.")
    errors = ", ".join(sorted({finding.code for finding in findings if finding.severity == "error"}))
    yield condition(clean, "No finding is an error", errors and f"Errors: {errors}.", "None is.", "See the findings.")


def _wrong_solution(packet: Packet, facts: Facts) -> Iterator[Finding]:
    by_counterexample: dict[str, list[str]] = {}
    for name, counterexample in facts.counterexamples.items():
        behaviour = packet.behaviours[name]
        title = f'"{behaviour.title}"' + ", which worked in the starter" * behaviour.regression
        by_counterexample.setdefault(counterexample, []).append(title)
    for counterexample, titles in by_counterexample.items():
        yield Finding(
            code="wrong-solution",
            severity="error",
            message=f"The solution fails the hidden check of {listed(titles, '; ')}.",
            evidence=counterexample,
            remedy="Write a test of that rule from the brief, watch it fail, and mend the code.",
        )


def _shortfalls(packet: Packet, facts: Facts, marks: Sequence[GradeRow]) -> Iterator[Finding]:
    failed = [(row, mark) for row, mark in zip(packet.rubric, marks, strict=True) if not mark.passed]
    for row, mark in failed:
        if row.measure in COUNTING_MEASURES:
            count = read(row, packet, facts).value
            message = f"The task asks for {row.at_least or 1:g} distinct, sound tests, and has {count:g}."
            yield _finding("too-few-tests", row.mandatory, message, mark.evidence, mark.remedy)
        elif row.measure in ("tested-behaviours", "own-mutants") and facts.sound:
            yield _finding(
                "missing-case", row.mandatory, f"A case is missing: {row.title}.", mark.evidence, mark.remedy
            )
    if not facts.sound:
        return  # Every bug survives, and the findings already say why.
    required = {name for row, _ in failed if row.mandatory for name in row.bugs}
    for name, bug in packet.bugs.items():
        if not facts.has_earned(name):
            message = f'The tests pass with the bug "{bug.title}".'
            yield _finding("bug-survived", name in required, message, None, bug.hint)


def _finding(code: str, is_mandatory: bool, message: str, evidence: str | None, remedy: str) -> Finding:
    severity: Severity = "error" if is_mandatory else "warning"
    return Finding(code=code, severity=severity, message=message, evidence=evidence, remedy=remedy)


def _behaviour(name: str, packet: Packet, facts: Facts) -> GradedBehaviour:
    behaviour = packet.behaviours[name]
    return GradedBehaviour(
        id=name,
        title=behaviour.title,
        group=packet.task.groups.get(behaviour.group or ""),
        regression=behaviour.regression,
        correct=name not in facts.counterexamples,
        counterexample=facts.counterexamples.get(name),
        tested=None if behaviour.composite else is_tested(name, packet, facts).holds,
    )


def _bug(name: str, packet: Packet, facts: Facts) -> GradedBug:
    bug, catchers = packet.bugs[name], list(facts.catchers.get(name, ()))
    diff: list[str] = []
    for path, changed in packet.bug_files[name].items():
        before, after = (data.decode(errors="replace").splitlines() for data in (packet.solution[path], changed))
        diff += difflib.unified_diff(before, after, f"a/{path}", f"b/{path}", n=1, lineterm="")
    return GradedBug(
        id=name,
        title=bug.title,
        breaks=list(bug.breaks),
        caught=bool(catchers),
        caught_by=catchers,
        hint=bug.hint,
        lesson=bug.lesson,
        diff="\n".join(diff),
    )
