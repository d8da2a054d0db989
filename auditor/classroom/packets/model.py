"""A packet as grading knows it: whole, consistent and in memory."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from auditor.classroom.packets.format import Behaviour, Bug, Row, TaskFile

Files = Mapping[str, bytes]  # by relative path, with "/"

TASK_FILE = "task.toml"
BRIEF_FILE = "BRIEF.md"
CHECKS_FILE = "checks.py"
SETTINGS_FILE = "pytest.ini"  # in model/, for those of its tests that are hidden checks


@dataclass(frozen=True)
class Packet:
    folder: Path
    task: TaskFile
    brief: str
    starter: Files
    reference: Files  # the starter, with the reference solution laid over it
    model: Files  # the model suite alone
    solution: Files  # the Python files of `reference` that are no tests
    checks: bytes
    check_parameters: Mapping[str, tuple[str, ...]]  # by behaviour, for those that `checks` has
    behaviours: Mapping[str, Behaviour]
    bug_files: Mapping[str, Files]  # for each named bug, the files that it changes in `solution`, or adds
    rubric: tuple[Row, ...]  # each row lists its behaviours or bugs in full
    pass_mark: float
    digest: str

    @property
    def name(self) -> str:
        return self.task.name

    @property
    def bugs(self) -> Mapping[str, Bug]:
        return self.task.bugs

    @property
    def max_points(self) -> float:
        return round(sum(row.points for row in self.rubric), 2)

    @property
    def packages(self) -> frozenset[str]:
        """The top-level import names of a solution."""
        return frozenset(module_of(path).partition(".")[0] for path in self.solution)

    @property
    def protects_tests(self) -> bool:
        chosen = self.task.protect_tests
        return self.task.kind == "repair-to-green" if chosen is None else chosen

    def specific(self, behaviours: Iterable[str]) -> frozenset[str]:
        """Those of the behaviours that stand for one rule each."""
        return frozenset(name for name in behaviours if not self.behaviours[name].composite)


def module_of(path: str) -> str:
    return path.removeprefix("src/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def is_test_path(path: str) -> bool:
    *folders, name = path.split("/")
    is_named = name in ("conftest.py", "tests.py") or name.startswith("test_") or name.endswith("_test.py")
    return is_named or not {"tests", "test"}.isdisjoint(folders)


def digest_of(files: Iterable[tuple[str, bytes]]) -> str:
    """SHA-256 over names and contents, whatever their order, times and permissions."""
    digests = sorted((path.encode(errors="surrogateescape"), hashlib.sha256(data).digest()) for path, data in files)
    return hashlib.sha256(b"".join(path + b"\0" + digest for path, digest in digests)).hexdigest()
