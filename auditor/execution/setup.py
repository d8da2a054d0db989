"""What a worker is told of the project, once for its life."""

from __future__ import annotations

import importlib.util
import os
import shlex
from pathlib import Path

from auditor.execution import warden
from auditor.project import Project
from auditor.worker.protocol.orders import Setup

MEMORY_LIMIT = 2 * 1024**3
FILE_SIZE_LIMIT = 1024**3
_WAITING_WORKERS = 64 * 1024**2  # of a lane, which the warden counts with its run


def limit_memory(most: int) -> bool:
    """For each run that this process starts from now on. Returns whether that is less than usual."""
    global MEMORY_LIMIT
    if most >= MEMORY_LIMIT:
        return False
    MEMORY_LIMIT = most
    warden.OF_A_RUN = warden.OF_A_RUN._replace(memory=most + _WAITING_WORKERS)
    return True


class Setups:
    def __init__(self, project: Project, scratch: Path) -> None:
        self._project = project
        self._scratch = scratch
        copied = (*project.files, *project.surroundings.files)
        self._has_links = project.cache and any((project.root / path).is_symlink() for path in copied)
        # The log of what the runs use outside the scratch folder.
        self.dependencies = scratch / "shared" / "dependencies" if project.cache and not project.sandbox else None

    def for_lane(self, root: Path, events: Path, temp: Path) -> Setup:
        project = self._project
        coverage = importlib.util.find_spec("coverage")
        assert coverage and coverage.origin
        manage = None if project.untrusted else project.manage  # A task says how its submissions are run.
        patterns = ["-o", f"python_files={shlex.join(manage.python_files)}"] if manage and manage.python_files else []
        return {
            "root": str(root),
            "original_root": str(project.root),
            "top": str((root, *root.parents)[project.surroundings.levels]),
            "copied": [".", *project.surroundings.folders],
            "manage": manage.path if manage else None,
            "sources": [source.path for source in project.sources],
            "test_files": list(project.test_files),
            "import_roots": list(project.import_roots),
            "pytest_args": [*patterns, *project.pytest_args],
            "events": str(events),
            "temp": str(temp),
            "coverage_package": os.path.dirname(coverage.origin),
            "memory_limit": MEMORY_LIMIT,
            "file_size_limit": FILE_SIZE_LIMIT,
            "scratch": str(self._scratch),
            "dependencies": str(self.dependencies) if self.dependencies else None,
            "has_links": self._has_links,
            "switched_off": sorted(project.switched_off),
            "honour_pragmas": project.honours_pragmas,
        }
