"""Line and branch coverage of the tests that count, from the traced run."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Sized

from auditor.core import Coverage, SourceReport, percentage
from auditor.project import SourceFile
from auditor.worker.protocol.events import FileTrace, Summary


def measure(sources: Iterable[SourceFile], traced: Mapping[str, FileTrace]) -> tuple[Coverage, list[SourceReport]]:
    reports, summaries = [], []
    for source in sources:
        report = SourceReport(path=source.path, text=source.text)
        if source.path in traced and (summary := traced[source.path]["summary"]):
            summaries.append(summary)
            report.coverage = _coverage([summary])
            report.covered_lines, report.missed_lines = summary["executed_lines"], summary["missing_lines"]
            report.missed_branches = summary["missing_branches"]
        reports.append(report)
    return _coverage(summaries), reports


def _coverage(summaries: list[Summary]) -> Coverage:
    lines = [(each["executed_lines"], each["missing_lines"]) for each in summaries]
    branches = [(each["executed_branches"], each["missing_branches"]) for each in summaries]
    return Coverage(_share(lines), _share(branches))


def _share(files: Sequence[tuple[Sized, Sized]]) -> float | None:
    executed, missing = sum(len(each) for each, _ in files), sum(len(each) for _, each in files)
    return percentage(100 * executed / (executed + missing)) if executed + missing else None
