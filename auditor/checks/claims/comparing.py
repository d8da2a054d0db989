"""The author's closing report, held against our own run."""

from __future__ import annotations

import os
import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from auditor.checks.claims.closing_report import Claims, Count, read_claims
from auditor.checks.claims.submitted_junit import read_within
from auditor.checks.decoding import decode
from auditor.core import CaseRecord, Finding, InputError, Severity
from auditor.project import Project

_MOST_BYTES = 256 * 1024
_REMEDY = "Run the tests once more, and report what pytest prints."


@dataclass(frozen=True)
class Report:
    name: str
    file: str | None  # where it lies within the project
    claims: Claims


def read_report(project: Project, path: Path) -> Report:
    try:
        if path.is_dir() or (project.sandbox and path.exists() and not path.is_file()):
            raise InputError(f"The claims, {path}, are not a file.", "Name the author's closing report.")
        real, lexical = Path(os.path.realpath(path)), Path(os.path.realpath(path.parent), path.name)
        is_inside = lexical.is_relative_to(project.root)
        if project.sandbox and is_inside and not real.is_relative_to(project.root):
            raise InputError(f"The claims, {path}, are a link out of the project.", "Hand in the report itself.")
        with path.open("rb") as stream:
            data = stream.read(_MOST_BYTES)
    except OSError as error:
        raise InputError(f"Cannot read the claims, {path}: {error.strerror}.", "Name the author's report.") from None
    file = lexical.relative_to(project.root).as_posix() if is_inside else None
    return Report(file or path.name, file, read_claims(decode(data)))


def named_xml(project: Project, report: Report) -> dict[str, str | None]:
    """Each JUnit path that the report names, and the file of the project that it means."""
    found: dict[str, str | None] = {}
    for named in report.claims.xml_paths:
        names = posixpath.normpath(named.replace("\\", "/")).split("/")
        if any(word in names[-1].lower() for word in ("coverage", "cobertura", "pom.xml")):
            continue
        # A path on the author's machine counts for as much of its end as exists here.
        is_foreign = names[0] in ("", "~", "..", project.root.name) or ":" in names[0]
        choices = ["/".join(names[start:]) for start in range(len(names) if is_foreign else 1)]
        choices.append(posixpath.join(posixpath.dirname(report.file or ""), *names))
        choices += [file for file in project.files if len(names) == 1 and file.endswith(f"/{named}")]
        found[named] = next((path for path in choices if path and read_within(project.root, path) is not None), None)
    return found


def claim_findings(project: Project, report: Report, cases: Sequence[CaseRecord]) -> Iterator[Finding]:
    def finding(severity: Severity, what: str, line: int, text: str | None, remedy: str = _REMEDY) -> Finding:
        return Finding(
            code="claim-mismatch",
            severity=severity,
            message=f"{report.name} {what}.",
            file=report.file,
            line=line if report.file else None,
            evidence=text and text[:300],
            remedy=remedy,
        )

    claims = report.claims
    passed = sum(case.outcome in ("passed", "xpassed") for case in cases)
    failed = sum(case.outcome == "failed" for case in cases)
    truth = f"pytest collects {len(cases)}, of which {passed} pass"
    if mismatch := _miscount(claims.counts, cases, passed):
        severity, count = mismatch
        said = f"says that {count.number} pass" if count.is_of_passes else f"counts {count.number} tests"
        yield finding(severity, f"{said}, but {truth}", count.line, count.text)
    is_refuted = mismatch is not None and mismatch[0] == "error"
    if claims.pass_claim and (failed or not passed) and not (claims.admits_failure or is_refuted):
        yield finding("error", f"says that the tests pass, but {truth}", *claims.pass_claim)
    for named, path in named_xml(project, report).items():
        if path is None:
            remedy = f"Write it with `pytest --junitxml={named}`, and hand it in."
            yield finding("warning", f"names {named}, which is missing", claims.xml_paths[named], None, remedy)


def _miscount(counts: list[Count], cases: Sequence[CaseRecord], passed: int) -> tuple[Severity, Count] | None:
    """A report may count functions or cases, and parts as well as the whole. Only too many can be invented."""
    if not counts:
        return None
    functions = {case.id.partition("[")[0] for case in cases}
    per_file = Counter(case.file for case in cases).values()
    numbers = {count.number for count in counts}
    is_right = bool(numbers & {len(cases), passed}) or sum(count.number for count in counts) == len(cases)
    largest = max(counts, key=lambda count: count.number)
    if largest.number > len(cases):
        return "warning" if is_right and cases else "error", largest
    passes = [count for count in counts if count.is_of_passes]
    if passes and all(count.number > passed for count in passes):
        return "warning" if passed else "error", passes[0]
    if is_right or len(functions) in numbers or numbers >= set(per_file):
        return None
    # "Two tests cover touching spans" is no total; "2 passed" and "Collected: 2" are.
    return next((("warning", count) for count in reversed(counts) if count.is_total), None)
