"""The one result object that every report renders. As JSON it is a stored format: add fields, with defaults."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct, field

from auditor.core import (
    CaseRecord,
    Coverage,
    Filtered,
    Finding,
    ImportGraph,
    Mutant,
    NextTest,
    OperatorNote,
    Scope,
    Setup,
    SourceReport,
    TestCounts,
    UnauditedFile,
)

SCHEMA_VERSION = 1


class Comparison(Struct, kw_only=True):
    """What changed since a baseline result. The lists hold mutant ids, or findings."""

    score: float | None = None  # the baseline's
    points: float | None = None  # the baseline's, where it was graded
    fail_on_new: bool = False
    new_survivors: list[str] = []
    now_caught: list[str] = []
    unjudged: list[str] = []  # each would be a new survivor, if it survived
    new_findings: list[Finding] = []
    resolved_findings: list[Finding] = []


class Failure(Struct):
    """Why the audit could not be carried out, or could not come to a verdict."""

    cause: str
    remedy: str


class GradeRow(Struct, kw_only=True):
    """A line of the rubric. A row without points is a condition of passing, and no more."""

    id: str
    title: str
    points: float = 0
    max_points: float = 0
    mandatory: bool = False
    passed: bool = False
    evidence: str = ""
    remedy: str = ""


class GradedBehaviour(Struct, kw_only=True):
    """Something that the task demands: whether the solution does it, and whether the tests would notice if not."""

    id: str
    title: str
    group: str | None = None
    regression: bool = False  # it worked in the starter
    correct: bool = False
    counterexample: str | None = None
    tested: bool | None = None  # null where no named bug or mutant could tell


class GradedBug(Struct, kw_only=True):
    """A named bug: a small change to the reference solution, the same for every candidate."""

    id: str
    title: str
    breaks: list[str] = []
    caught: bool = False
    caught_by: list[str] = []
    hint: str = ""
    lesson: str = ""
    diff: str | None = None  # reference code, so for staff only


class Grade(Struct, kw_only=True):
    """A submission held against a task's rubric. The verdict is the result's."""

    task: str
    title: str = ""
    kind: str = ""
    points: float = 0
    max_points: float = 0
    pass_mark: float = 0
    view: Literal["staff", "candidate"] = "staff"
    candidate_hints: int = 2  # the hint level of the candidate's view
    rows: list[GradeRow] = []
    behaviours: list[GradedBehaviour] = []
    bugs: list[GradedBug] = []
    left_out_tests: list[str] = []  # they fail on the reference, so they catch no named bug
    prompts: list[str] = []  # questions for a human reviewer
    hashes: dict[str, str] = {}  # SHA-256 of the "packet" and of the "submission"
    versions: dict[str, str] = {}


class Result(Struct, kw_only=True):
    """The outcome of an audit."""

    schema: int = SCHEMA_VERSION
    tool_version: str = ""
    command: str = "mutate"
    verdict: Literal["pass", "fail", "error"]
    error: Failure | None = None
    setup: Setup = field(default_factory=Setup)
    tests: TestCounts = field(default_factory=TestCounts)
    coverage: Coverage = field(default_factory=Coverage)
    score: float | None = None
    score_unfiltered: float | None = None  # with the `filtered` mutants as undetected; null if not all were counted
    filtered: Filtered = field(default_factory=Filtered)
    unaudited: list[UnauditedFile] = []
    seconds: float = 0.0
    notices: list[str] = []
    findings: list[Finding] = []
    mutants: list[Mutant] = []
    operators: dict[str, OperatorNote] = {}
    files: list[SourceReport] = []
    cases: list[CaseRecord] = []
    import_graph: ImportGraph = field(default_factory=ImportGraph)
    scope: Scope = field(default_factory=Scope)
    comparison: Comparison | None = None
    matrix: bool = False  # `killed_by` lists every killer, not only the first
    next_tests: list[NextTest] = []
    # For learners: 1 shows only the lesson, 2 also the place and diagnosis, 3 also the input; never the finished test.
    hints: int | None = None
    grade: Grade | None = None

    @property
    def holds_audit(self) -> bool:
        """The verdict may be `error` even so, for want of judgements."""
        return self.verdict != "error" or bool(self.mutants or self.unaudited)
