"""Line and branch coverage of the tests that count, from the traced run."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from auditor.project.source import SourceFile
from auditor.result import Coverage, SourceReport

Summary = Mapping[str, list[Any]]


def measure(sources: Iterable[SourceFile], traced: Mapping[str, Any]) -> tuple[Coverage, list[SourceReport]]:
    reports, summaries = [], []
    for source in sources:
        report = SourceReport(path=source.path, text=source.text)
        if summary := traced.get(source.path, {}).get("summary"):
            summaries.append(summary)
            report.coverage = _coverage([summary])
            report.covered_lines, report.missed_lines = summary["executed_lines"], summary["missing_lines"]
            report.missed_branches = [(start, end) for start, end in summary["missing_branches"]]
        reports.append(report)
    return _coverage(summaries), reports


def _coverage(summaries: list[Summary]) -> Coverage:
    line, branch = _share(summaries, "lines"), _share(summaries, "branches")
    return Coverage(line, branch)


def _share(summaries: list[Summary], what: str) -> float | None:
    executed = sum(len(summary[f"executed_{what}"]) for summary in summaries)
    missing = sum(len(summary[f"missing_{what}"]) for summary in summaries)
    return percentage(100 * executed / (executed + missing)) if executed + missing else None


def percentage(exact: float) -> float:
    """To one decimal, but 0 and 100 only when they are true."""
    return exact if exact in (0, 100) else min(max(round(exact, 1), 0.1), 99.9)
