"""What every auditing command does around its work: progress, reports, the summary and the exit code."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence

from auditor import __version__
from auditor.cli.failures import as_audit_error, print_error
from auditor.cli.progress import progress_display
from auditor.cli.reports import Report, write_report
from auditor.cli.streams import emit
from auditor.errors import CannotAudit, InputError
from auditor.observer import Observer
from auditor.reporting.terminal.page import Screen
from auditor.result import Failure, Result

EXIT_CODES = {"pass": 0, "fail": 1, "error": CannotAudit.exit_code}


def run_and_deliver(command: str, work: Callable[[Observer], Result], reports: Sequence[Report]) -> int:
    """Returns the exit code. An InputError passes through, since nothing was audited and no report is due."""
    display = progress_display(sys.stderr)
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
    from auditor.reporting.terminal.summary import render_summary
    from auditor.store import remember

    stored = remember(result)
    written = _write_reports(result, reports)
    stream = sys.stderr if any(report.path is None for report in reports) else sys.stdout
    shown = emit(stream, "\n" + render_summary(result, Screen.of(stream), show="audit show" if stored else None))
    if not stored:
        emit(sys.stderr, "This result could not be kept for `audit show`. Set AUDIT_STATE_DIR to a writable folder.\n")
    return EXIT_CODES[result.verdict if written and (shown or stream is sys.stderr) else "error"]


def _write_reports(result: Result, reports: Sequence[Report]) -> bool:
    """Only JSON can say that there was no audit; any other kind would look like a clean one."""
    due = [report for report in reports if result.verdict != "error" or report.kind == "json"]
    failed = [report for report in due if not write_report(report, result)]
    return not failed
