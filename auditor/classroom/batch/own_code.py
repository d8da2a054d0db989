"""Without a packet: a submission's tests against its own code, which give it a score or else no grade."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from auditor.classroom.batch.orders import Terms
from auditor.classroom.grading.environment import require_for_skipped, require_for_suite
from auditor.core import CannotAudit, InputError, Observer, with_status
from auditor.execution import Baseline
from auditor.pipeline import run_audit
from auditor.project import Options, discover
from auditor.results import Result

_NO_CODE = "Ask for the code and its tests together, or grade the tests against a packet with --task."


def audit_own_code(root: Path, terms: Terms) -> Result:
    """Where there can be no mark, this raises `AuditError`."""
    try:
        project = discover(root, Options(python=terms.python, jobs=1, sandbox=True))
    except InputError as error:
        raise InputError(error.cause, _NO_CODE if "--source" in error.remedy else error.remedy) from None
    project = replace(project, sandbox=terms.sandbox, untrusted=True)

    def require_packages(baseline: Baseline) -> None:
        require_for_suite(project, None, baseline)
        if not baseline.kept:
            require_for_skipped(project, None, baseline)

    result = run_audit(project, Observer(), on_baseline=require_packages)
    if result.verdict == "fail":
        result.notices.append("The mark is 0, whatever the score, since the findings include an error.")
    elif result.score is None:
        if lost := with_status(result.mutants, "error"):
            raise CannotAudit(f"No mutant could be judged. {lost[0].reason or ''}", "Run the batch again.")
        raise InputError("It has no code in which a bug can be planted.", _NO_CODE)
    return result
