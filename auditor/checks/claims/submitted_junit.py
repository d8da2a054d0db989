"""JUnit XML that came with the work, held against our own run."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from auditor.checks.claims.junit import Entry, Listing, names_of, read_junit
from auditor.checks.decoding import decode
from auditor.checks.folding import listing
from auditor.core import CaseRecord, Finding, Severity, plural
from auditor.project import Project

_LARGEST_FILE = 32 * 1024**2
_DATA_FOLDERS = {"data", "fixtures", "testdata", "test_data", "samples", "examples", "resources", "docs", "golden"}
_PASSES = ("passed", "xpassed")
_REMEDY = "Write it again with `pytest --junitxml`, after the last change to the tests."


def junit_findings(project: Project, cases: Sequence[CaseRecord], named: Sequence[str]) -> Iterator[Finding]:
    """`named` holds the files that the claims name. Others count where they look like a report and not like data."""
    for path in dict.fromkeys([*named, *(file for file in project.files if _may_be_a_report(project, file))]):
        data = read_within(project.root, path)
        if data is None or not (path in named or "<testsuite" in decode(data[:4096])):
            continue
        try:
            submitted = read_junit(data)
        except ValueError as error:
            yield _finding(path, "warning", "cannot be read as JUnit XML", f"{str(error)[:200]}.")
            continue
        # One that nobody vouches for, and that is about other files altogether, may be some other tool's.
        is_ours = path in named or not submitted.entries or _is_about(submitted, cases)
        if is_ours and (finding := _compare(path, submitted, cases)):
            yield finding


def read_within(root: Path, path: str) -> bytes | None:
    """None unless it is a regular file of a sane size inside the project."""
    try:
        real = Path(os.path.realpath(root / path))
        is_fit = real.is_relative_to(root) and real.is_file() and real.stat().st_size <= _LARGEST_FILE
        return real.read_bytes() if is_fit else None
    except (OSError, ValueError):
        return None


def _may_be_a_report(project: Project, path: str) -> bool:
    if not path.lower().endswith(".xml") or not _DATA_FOLDERS.isdisjoint(path.lower().split("/")):
        return False
    name = os.fsencode(path.rpartition("/")[2])
    return not any(quote + name + quote in project.read(test) for test in project.test_files for quote in (b'"', b"'"))


def _is_about(submitted: Listing, cases: Sequence[CaseRecord]) -> bool:
    modules = {Path(case.file).stem for case in cases if case.file}
    return any(
        entry.name.startswith("test_") or not modules.isdisjoint(entry.classname.split("."))
        for entry in submitted.entries
    )


def _compare(path: str, submitted: Listing, cases: Sequence[CaseRecord]) -> Finding | None:
    if not submitted.entries and submitted.total > len(cases):
        evidence = f"It states {plural(submitted.total, 'test')} and lists none; pytest collects {len(cases)}."
        return _finding(path, "error", "reports tests that do not exist", evidence)
    pairs, unknown, missing = _match(submitted.entries, cases)
    # A test that was renamed since leaves one unknown entry and one missing test; deleting one leaves one more.
    surplus = len(unknown) - len(missing)
    functions = {names_of(case.id)[1].partition("[")[0] for case in cases}
    strangers = [entry for entry in unknown if entry.name.partition("[")[0] not in functions]
    if 2 * len(strangers) > len(submitted.entries) or surplus >= max(2, len(submitted.entries) / 5):
        evidence = f"pytest collects {plural(len(cases), 'test')}, but not {listing([e.name for e in unknown])}."
        return _finding(path, "error", f"lists {plural(len(unknown), 'test')} that the suite does not have", evidence)
    if red := [case.id for entry, case in pairs if entry.verdict == "passed" and case.outcome == "failed"]:
        return _finding(path, "error", "reports a pass for tests that fail", listing(red))
    differing = [case.id for entry, case in pairs if (entry.verdict == "passed") != (case.outcome in _PASSES)]
    if differing and all(entry.verdict == "passed" and case.outcome not in _PASSES for entry, case in pairs):
        return _finding(path, "error", "reports a pass for tests of which none runs", listing(differing))
    stale = {
        "Not collected now": [entry.name for entry in unknown],
        "Not listed": [case.id for case in missing],
        "Another outcome now": differing,
    }
    evidence = "\n".join(f"{label}: {listing(names)}" for label, names in stale.items() if names)
    return _finding(path, "warning", "does not match the suite as it is now", evidence) if evidence else None


def _match(
    entries: list[Entry], cases: Sequence[CaseRecord]
) -> tuple[list[tuple[Entry, CaseRecord]], list[Entry], list[CaseRecord]]:
    """By name, since `classname` depends on the folder from which pytest was run; it only breaks ties."""
    waiting: dict[str, list[CaseRecord]] = defaultdict(list)
    for case in cases:
        waiting[names_of(case.id)[1]].append(case)
    pairs, unknown, done = [], [], set()
    for entry in entries:
        is_second_report = (entry.classname, entry.name) in done and entry.verdict != "passed"
        is_whole_file = not entry.classname and entry.verdict != "passed"
        if choices := waiting.get(entry.name):
            case = next((c for c in choices if names_of(c.id)[0].endswith(entry.classname)), choices[0])
            choices.remove(case)
            pairs.append((entry, case))
            done.add((entry.classname, entry.name))
        elif not (is_second_report or is_whole_file):
            unknown.append(entry)
    return pairs, unknown, [case for choices in waiting.values() for case in choices]


def _finding(path: str, severity: Severity, what: str, evidence: str) -> Finding:
    return Finding(
        code="junit-mismatch",
        severity=severity,
        message=f"{path} {what}.",
        file=path,
        evidence=evidence,
        remedy=_REMEDY,
    )
