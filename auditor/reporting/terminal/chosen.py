"""What was chosen for an audit, and why."""

from __future__ import annotations

import shlex

from auditor.core import Setup, one_line, plural
from auditor.reporting.terminal.page import Page, Screen

MAX_SOURCES = 8


def render_setup(setup: Setup, screen: Screen) -> str:
    sources = setup.source[:MAX_SOURCES]
    if len(setup.source) > MAX_SOURCES:
        sources.append(f"and {len(setup.source) - MAX_SOURCES} more")
    python = _with_reason(setup.python, ", ".join(filter(None, (setup.python_version, setup.python_reason))))
    engine = [setup.engine, plural(setup.jobs, "job"), "confined" if setup.confined else ""]
    rows = {
        "Project": setup.root,
        "Source": _with_reason(", ".join(sources), setup.source_reason),
        "Python": python,
        "pytest": f"{setup.pytest_version} {shlex.join(setup.pytest_args)}".strip(),
        "Catalogue": ", ".join(setup.catalogs),
        "Engine": ", ".join(filter(None, engine)),
    }
    page = Page(screen)
    for label, value in rows.items():
        if value:
            page.paragraph(one_line(value), lead=(f"{label:<11}", "faint"))
    return page.text()


def _with_reason(choice: str, reason: str) -> str:
    return f"{choice} ({reason})" if reason else choice
