"""The one result object that every report renders. As JSON it is a stored format: add fields, with defaults."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, field

SCHEMA_VERSION = 1

Status = Literal["killed", "timeout", "survived", "no-coverage", "equivalent", "ignored", "error"]
Severity = Literal["error", "warning", "note"]
Diagnosis = Literal["not-reached", "missing-input", "missing-assertion", "unknown"]

DETECTED = ("killed", "timeout")
UNDETECTED = ("survived", "no-coverage")


class Witness(Struct):
    """A call on which the mutant and the original differ, and a whole test module that makes it."""

    call: str  # the input alone, without the expected value; several statements are joined by "; "
    test: str
    original: str = ""  # what the call does today, such as "returns 4" or "raises ValueError"
    mutated: str = ""  # what it does with the mutant
    also_kills: list[str] = []  # the ids of the other mutants whose witness is this same test


class Mutant(Struct, kw_only=True):
    """One planted bug. Positions count characters from 1, and the end is exclusive."""

    id: str
    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    function: str
    family: str
    operator: str
    original: str
    replacement: str
    # `error` until a stage gives a verdict, so that a mutant that was lost can never count.
    status: Status = "error"
    reason: str | None = None
    killed_by: list[str] = []
    covered_by: int = 0
    diagnosis: Diagnosis | None = None
    witness: Witness | None = None
    explanation: str | None = None  # the diagnosis in concrete words
    suggestion: str | None = None  # the test to write; mutants of one file that share it need only that one
    inputs_tried: int = 0  # by a witness search that found no difference
    # In a grade: the ids of the task's behaviours that it breaks. Null where no hidden check looked at it.
    breaks: list[str] | None = None


class Finding(Struct, kw_only=True):
    """Something wrong with the suite: what (`message`), where, how we know (`evidence`) and what to do."""

    code: str
    severity: Severity
    message: str
    file: str | None = None
    line: int | None = None
    test: str | None = None
    evidence: str | None = None
    remedy: str = ""


class TestCounts(Struct):
    """What pytest collected and ran on the unchanged code."""

    __test__ = False

    collected: int = 0
    passed: int = 0
    failed: int = 0
    skipped: int = 0


class CaseRecord(Struct, kw_only=True):
    """A collected test, and how it ended on the unchanged code."""

    id: str
    file: str | None = None
    line: int | None = None
    outcome: Literal["passed", "failed", "skipped", "xfailed", "xpassed", "not-run"]
    message: str = ""
    seconds: float = 0.0


class ImportEdge(Struct):
    """How one file leads to another. `ran`: the tests executed code of the target that way."""

    source: str
    target: str
    via: Literal["import", "conftest", "importlib", "subprocess", "run"]
    ran: bool


class ImportGraph(Struct):
    """Files by path. An edge may also touch a conftest or a helper, which is in neither list."""

    tests: list[str] = []
    modules: list[str] = []
    edges: list[ImportEdge] = []
    unreached: list[str] = []


class Coverage(Struct):
    """Percentages; null where there is nothing to measure."""

    line: float | None = None
    branch: float | None = None


class SourceReport(Struct, kw_only=True):
    """An audited file: its text without a BOM, and which of its statements ran."""

    path: str
    text: str
    coverage: Coverage = field(default_factory=Coverage)
    covered_lines: list[int] = []
    missed_lines: list[int] = []
    missed_branches: list[tuple[int, int]] = []


class OperatorNote(Struct):
    """What the catalogue says of an operator that was used."""

    family: str
    summary: str
    lesson: str


class Setup(Struct, kw_only=True):
    """What was chosen for this audit."""

    root: str = ""
    source: list[str] = []
    source_reason: str = ""
    python: str = ""
    python_reason: str = ""
    python_version: str = ""
    pytest_version: str = ""
    pytest_args: list[str] = []
    catalogs: list[str] = []
    engine: str = ""
    jobs: int = 0
    fail_under: float | None = None
    confined: bool = False


class NextTest(Struct):
    """A test worth writing, and the ids of the mutants that it would kill. `test` is a whole test module."""

    title: str
    lesson: str
    mutants: list[str]
    file: str
    line: int
    test: str | None = None


class Shard(Struct):
    """Part `index` of `count`. The shards of one audit share a `fingerprint`."""

    index: int
    count: int
    fingerprint: str
    positions: dict[str, int]  # by id, where each of this shard's mutants stands in the whole audit


class Scope(Struct):
    """Which part of the planted mutants a result holds; all of them where both are null."""

    since: str | None = None
    shard: Shard | None = None


class Comparison(Struct, kw_only=True):
    """What changed since a baseline result. The lists hold mutant ids, or findings."""

    score: float | None = None  # the baseline's
    points: float | None = None  # the baseline's, where it was graded
    fail_on_new: bool = False
    new_survivors: list[str] = []
    now_caught: list[str] = []
    new_findings: list[Finding] = []
    resolved_findings: list[Finding] = []


class Failure(Struct):
    """Why the audit could not be carried out."""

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


def exact_score(mutants: Iterable[Mutant]) -> float | None:
    """The share of judged mutants that the tests detected, as a percentage."""
    judged = [mutant.status in DETECTED for mutant in mutants if mutant.status in DETECTED + UNDETECTED]
    return 100 * sum(judged) / len(judged) if judged else None
