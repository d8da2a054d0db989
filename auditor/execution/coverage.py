"""Line and branch coverage of the tests that count, from the traced run."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Sized

from auditor.core import Coverage, SourceReport, percentage, plural
from auditor.execution.baseline import Baseline, cases_of
from auditor.project import SourceFile
from auditor.worker.protocol.events import Fault, FileTrace, Imported, SuiteTraced, Summary, TestTraced, Unmeasured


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


def loss_of_coverage(baseline: Baseline) -> str | None:
    """A notice, where lines may have run that were not measured."""
    traced, suite = baseline.traced, baseline.traced.first(SuiteTraced)
    if not baseline.kept:
        return None
    if failure := traced.first(Unmeasured):
        cause = f"coverage.py failed with {failure.reason}. Install a current one for the project's interpreter."
        return f"No coverage was measured, and no verdict or finding rests on it: {cause}"
    if not suite:
        fault = traced.first(Fault)
        cause = fault.message.strip().rpartition("\n")[2] if fault else "the measured run did not come to its end"
        return f"No coverage was measured, and no verdict or finding rests on it: {cause}."
    cases, imported = cases_of(traced), traced.first(Imported)
    untraced = [cases[test.index].id for test in traced.all(TestTraced) if test.doings["untraced"]]
    if untraced or (imported and imported.doings["untraced"]):
        when = f"in {plural(len(untraced), 'test')}, first in {untraced[0]}" if untraced else "before the first test"
        return (
            f"Coverage may be too low, since a debugger, another tracer or a stack overflow interrupted it {when}. "
            "No verdict or finding rests on a line that seems not to run."
        )
    return None


def _coverage(summaries: list[Summary]) -> Coverage:
    lines = [(each["executed_lines"], each["missing_lines"]) for each in summaries]
    branches = [(each["executed_branches"], each["missing_branches"]) for each in summaries]
    return Coverage(_share(lines), _share(branches))


def _share(files: Sequence[tuple[Sized, Sized]]) -> float | None:
    executed, missing = sum(len(each) for each, _ in files), sum(len(each) for _, each in files)
    return percentage(100 * executed / (executed + missing)) if executed + missing else None
