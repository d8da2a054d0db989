"""The stages of an audit, in order: project, mutants, evidence, run, score. Grading arranges the same steps."""

from __future__ import annotations

import contextlib
import itertools
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from auditor import __version__
from auditor.engine.baseline import Baseline
from auditor.engine.bench import Bench, open_bench
from auditor.engine.coverage import measure, percentage
from auditor.engine.judge import Judge
from auditor.engine.lane import Lane
from auditor.engine.reach import ReachMap
from auditor.engine.series import in_series
from auditor.engine.vetting import Candidate, vet
from auditor.errors import CannotAudit, InputError
from auditor.evidence.outcomes import count_tests
from auditor.evidence.pseudo_tested import pseudo_tested
from auditor.evidence.stage import Evidence, PendingEvidence
from auditor.observer import Observer
from auditor.project.model import Project
from auditor.result import Finding, Mutant, OperatorNote, Result, Scope, Setup, exact_score
from auditor.results.verdict import with_verdict
from auditor.scope.selection import select_mutants
from auditor.teaching.dismissals import dismiss
from auditor.teaching.hints import withhold
from auditor.teaching.killers import list_every_killer
from auditor.teaching.next_tests import choose_next_tests
from auditor.teaching.stage import study_survivors

if TYPE_CHECKING:
    from auditor.cache.project_cache import ProjectCache
    from auditor.catalog.model import Catalog


@dataclass(frozen=True)
class Planting:
    """Every mutant, and the candidates among them that await a verdict."""

    mutants: list[Mutant]
    candidates: list[Candidate]
    findings: list[Finding]
    operators: dict[str, OperatorNote]
    scope: Scope = field(default_factory=Scope)
    notices: list[str] = field(default_factory=list)


def run_audit(
    project: Project, observer: Observer, claims: Path | None = None, cache: ProjectCache | None = None
) -> Result:
    from auditor.catalog.load import load_catalog

    began = time.monotonic()
    catalog = load_catalog(project.catalogs)
    observer.chosen(setup_of(project))
    with working_bench(project) as bench:
        pending = PendingEvidence(bench, claims=claims)
        observer.stage("Planting bugs and running the tests")
        planting = plant_and_vet(project, catalog)
        judge = make_judge(bench, pending.likely_baseline(), cache)
        if planting.candidates:  # while the checks go on
            screening = bench.submit(lambda lane: judge.screen(lane, planting.candidates))
            bench.do(judge.has_warm_route)
            screening.result()
        evidence = pending.result()
        if evidence.baseline != pending.likely_baseline():
            judge = make_judge(bench, evidence.baseline, cache)
        judge_all(bench, judge, planting.candidates, observer)
        study_survivors(bench, evidence.baseline, judge, planting.candidates, observer)
        if project.matrix:
            list_every_killer(bench, evidence.baseline, judge, planting.candidates, observer)
    if project.explain:
        from auditor.witness.stage import explain

        evidence.baseline.notices.extend(explain(project, planting.candidates, evidence.cases, observer))
    return withhold(assemble(project, evidence, planting, began), project.hints)


def run_check(project: Project, observer: Observer, claims: Path | None = None) -> Result:
    began = time.monotonic()
    observer.chosen(setup_of(project))
    with working_bench(project) as bench:
        pending = PendingEvidence(bench, claims=claims)
        observer.stage("Running and examining the tests")
        findings = _unparsable_findings(project, vet(project, []).unparsable)
        evidence = pending.result()
    return assemble(project, evidence, Planting([], [], findings, {}), began, command="check")


@contextlib.contextmanager
def working_bench(project: Project) -> Iterator[Bench]:
    try:
        with open_bench(project) as bench:
            yield bench
    except OSError as error:
        raise CannotAudit(f"The scratch copy cannot be used: {error}", "Check the temporary folder (TMPDIR).") from None


def plant_and_vet(project: Project, catalog: Catalog) -> Planting:
    # Imported only now, so that loading libcst overlaps with the start of the workers.
    from auditor.planting.stage import plant

    planted = plant(project.sources, catalog, honour_pragmas=project.honours_pragmas)
    selected, scope = select_mutants(project, planted.mutants)
    notices = dismiss(planted.mutants, project.dismissed if project.honours_pragmas else {})
    vetted = vet(project, selected)
    unparsable = {path: (None, message) for path, message in planted.unparsable.items()} | vetted.unparsable
    used = {mutant.operator for mutant in vetted.mutants}
    operators = {name: note for name, note in catalog.notes().items() if name in used}
    findings = _unparsable_findings(project, unparsable)
    return Planting(vetted.mutants, vetted.candidates, findings, operators, scope, notices)


def make_judge(bench: Bench, baseline: Baseline, cache: ProjectCache | None) -> Judge:
    reach_map = ReachMap(bench.project, baseline)
    return Judge(bench, baseline, reach_map, memory=cache.verdicts(baseline, reach_map) if cache else None)


def judge_all(bench: Bench, judge: Judge, candidates: Sequence[Candidate], observer: Observer) -> None:
    """Gives each candidate's mutant its status."""
    observer.stage("Testing the mutants")
    done = itertools.count(1)

    def judge_some(lane: Lane, some: Sequence[Candidate]) -> list[Candidate]:
        left = judge.judge_in_series(lane, some)
        for _ in range(len(some) - len(left)):
            observer.advance(next(done), len(candidates))
        return left

    def judge_one(lane: Lane, candidate: Candidate) -> None:
        judge.judge(lane, candidate)
        observer.advance(next(done), len(candidates))

    undecided = bench.map(judge_some, in_series(candidates, bench.project.jobs))
    bench.map(judge_one, judge.in_order(list(itertools.chain(*undecided))))


def assemble(project: Project, evidence: Evidence, planting: Planting, began: float, command: str = "mutate") -> Result:
    """`began` is a reading of the monotonic clock."""
    baseline, trace = evidence.baseline, evidence.baseline.traced.first("trace")
    coverage, files = measure(project.sources, trace["files"] if trace else {})
    findings = [*project.findings, *planting.findings, *evidence.findings, *pseudo_tested(planting.mutants)]
    score = exact_score(planting.mutants)
    setup = setup_of(project)
    if command == "check":
        setup.fail_under = None
    _add_versions(setup, baseline)
    result = Result(
        tool_version=__version__,
        command=command,
        verdict="pass",
        setup=setup,
        tests=count_tests(baseline),
        coverage=coverage,
        score=None if score is None else percentage(score),
        seconds=round(time.monotonic() - began, 2),
        notices=[*baseline.notices, *planting.notices],
        findings=findings,
        mutants=planting.mutants,
        operators=planting.operators,
        files=files,
        cases=evidence.cases,
        import_graph=evidence.import_graph,
        scope=planting.scope,
        matrix=project.matrix,
        next_tests=choose_next_tests(planting.mutants, planting.operators),
    )
    return with_verdict(result)


def _unparsable_findings(project: Project, unparsable: dict[str, tuple[int | None, str]]) -> list[Finding]:
    remedy = f"Mend the syntax, choose a newer Python than {project.python} with --python, or exclude the file."
    findings = [
        Finding(
            code="unparsable-file",
            severity="warning",
            message=f"{path} cannot be parsed, so it is not audited.",
            file=path,
            line=line,
            evidence=message,
            remedy=remedy,
        )
        for path, (line, message) in unparsable.items()
    ]
    if len(findings) == len(project.sources):
        first = findings[0]
        where = f"{first.file}, line {first.line}" if first.line else first.file
        raise InputError(f"No source file can be parsed. {where}: {first.evidence}", remedy)
    return findings


def setup_of(project: Project) -> Setup:
    return Setup(
        root=str(project.root),
        source=list(project.source_labels),
        source_reason=project.source_reason,
        python=str(project.python),
        python_reason=project.python_reason,
        pytest_args=list(project.pytest_args),
        catalogs=list(project.catalogs),
        engine=project.engine,
        jobs=project.jobs,
        fail_under=project.fail_under,
        confined=project.sandbox,
    )


def _add_versions(setup: Setup, baseline: Baseline) -> None:
    if versions := baseline.run.first("versions"):
        setup.python_version, setup.pytest_version = versions["python"], versions["pytest"]
