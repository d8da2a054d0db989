"""Why an ungraded result falls short, if it does."""

from __future__ import annotations

from msgspec.structs import replace

from auditor.core import exact_score, plural
from auditor.results.model import Result


def with_verdict(result: Result) -> Result:
    return replace(result, verdict="fail" if shortfalls(result) else "pass")


def shortfalls(result: Result) -> list[str]:
    causes = []
    if errors := sorted({finding.code for finding in result.findings if finding.severity == "error"}):
        causes.append(f"the findings include errors ({', '.join(errors)})")
    if result.comparison and result.comparison.fail_on_new and result.comparison.new_survivors:
        causes.append(f"{plural(len(result.comparison.new_survivors), 'new survivor')} since the baseline")
    required, score = required_score(result), exact_score(result.mutants)
    if required is not None and score is None:
        causes.append(f"there is no score to meet the required {required:g}%")
    elif required is not None and score is not None and score < required:
        causes.append(f"the score is below the required {required:g}%")
    return causes


def required_score(result: Result) -> float | None:
    """A shard's score is only a part, and a change that touches no code has none."""
    is_untouched = result.scope.since is not None and all(m.status in ("ignored", "equivalent") for m in result.mutants)
    return None if result.scope.shard or is_untouched else result.setup.fail_under
