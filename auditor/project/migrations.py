"""Database migrations, which record a schema's history. They are known by what their tools require of them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from auditor.project.tree import Tree

_DJANGO = (r"^class Migration\(", r"^(?:from|import) django\.db\b")
_ALEMBIC = (r"^revision\b.*=", r"^down_revision\b.*=")
_ALEMBIC_ENVIRONMENT = (r"^from alembic import .*\bcontext\b", r"\bcontext\.run_migrations\(")


def find_migrations(tree: Tree, files: Sequence[str]) -> set[str]:
    def has(file: str, patterns: Sequence[str]) -> bool:
        return all(re.search(pattern, tree.skim(file), re.MULTILINE) for pattern in patterns)

    hinted = [file for file in files if "igration" in (text := tree.skim(file)) or "down_revision" in text]
    found = {file for file in hinted if has(file, _DJANGO) or has(file, _ALEMBIC)}
    found.update(file for file in hinted if posixpath.basename(file) == "env.py" and has(file, _ALEMBIC_ENVIRONMENT))
    markers = {posixpath.join(posixpath.dirname(file), "__init__.py") for file in found}
    return found | {file for file in markers.intersection(files) if not tree.skim(file).strip()}
