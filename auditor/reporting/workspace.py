"""GitHub wants paths from the repository's root, and a project may lie below it."""

from __future__ import annotations

import os
from pathlib import Path

from auditor.results import Result


def project_prefix(result: Result) -> str:
    """What to put before a path of the result: empty, or a folder with its final slash."""
    workspace, root = os.environ.get("GITHUB_WORKSPACE"), Path(result.setup.root)
    if not workspace or not root.is_relative_to(base := os.path.realpath(workspace)):
        return ""
    return "".join(f"{part}/" for part in root.relative_to(base).parts)
