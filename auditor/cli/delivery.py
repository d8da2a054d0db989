"""What every auditing command does around its work: progress, reports, the summary and the exit code."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence

from auditor.cli.displays import progress_display
from auditor.cli.failures import print_error
from auditor.cli.progress import VerboseLines
from auditor.cli.reports import Report, write_report
from auditor.cli.streams import emit
from auditor.core import CannotAudit, InputError, Observer, as_audit_error
from auditor.reporting import Screen
from auditor.results import Failure, Result
from auditor.version import __version__

EXIT_CODES = {"pass": 0, "fail": 1, "error": CannotAudit.exit_code}


def run_and_deliver(
    command: str, work: Callable[[Observer], Result], reports: Sequence[Report], *, is_verbose: bool = False
) -> int:
    """Returns the exit code. An InputError passes through, since nothing was audited and no report is due."""
    display = VerboseLines(sys.stderr) if is_verbose else progress_display(sys.stderr)
    try:
        with display:
            result = work(display)
    except InputError:
        raise
    except Exception as unexpected:
        error = as_audit_error(unexpected)
        print_error(error)
        failure = Failure(error.cause, error.remedy)
        result = Result(tool_version=__version__, command=command, verdict="error", error=failure, setup=display.setup)
        _write_reports(result, reports)
        return error.exit_code
    return deliver(result, reports)


def deliver(result: Result, reports: Sequence[Report]) -> int:
    """Stores the result, writes the reports and prints the summary. Returns the exit code."""
    from auditor.reporting import render_summary
    from auditor.results import remember

    stored = remember(result)
    written = _write_reports(result, reports)
    stream = sys.stderr if any(report.path is None for report in reports) else sys.stdout
    shown = emit(stream, "\n" + render_summary(result, Screen.of(stream), show="audit show" if stored else None))
    if not stored:
        emit(sys.stderr, "This result could not be kept for `audit show`. Set AUDIT_STATE_DIR to a writable folder.\n")
    return EXIT_CODES[result.verdict if written and (shown or stream is sys.stderr) else "error"]


def _write_reports(result: Result, reports: Sequence[Report]) -> bool:
    """Only JSON can say that there was no audit; any other kind would look like a clean one."""
    due = [report for report in reports if result.holds_audit or report.kind == "json"]
    failed = [report for report in due if not write_report(report, result)]
    return not failed
