"""The kinds that `--report KIND:PATH` takes."""

from __future__ import annotations

import importlib

from auditor.results import Result

# Each module has `render(result) -> bytes`, and is imported only when its kind is asked for.
RENDERERS = {
    "json": "auditor.reporting.json_report",
    "html": "auditor.reporting.html.page",
    "markdown": "auditor.reporting.markdown",
    "junit": "auditor.reporting.junit",
    "sarif": "auditor.reporting.sarif",
    "stryker": "auditor.reporting.stryker",
    "github": "auditor.reporting.github",
    "gradescope": "auditor.reporting.gradescope",
}


def render_report(kind: str, result: Result) -> bytes:
    content: bytes = importlib.import_module(RENDERERS[kind]).render(result)
    return content
