"""The stages of an audit, in order: project, mutants, baseline, run, score."""

from __future__ import annotations

import itertools
import time

from auditor import __version__
from auditor.catalog.load import load_catalog
from auditor.engine.baseline import Baseline, PendingBaseline
from auditor.engine.bench import Bench, open_bench
from auditor.engine.coverage import measure, percentage
from auditor.engine.judge import Judge
from auditor.engine.lane import Lane
from auditor.engine.reach import ReachMap
from auditor.engine.vetting import Candidate, vet
from auditor.errors import CannotAudit, InputError
from auditor.evidence.outcomes import count_tests, outcome_findings
from auditor.observer import Observer
from auditor.project.model import Project
from auditor.result import Finding, Result, Setup, exact_score
from auditor.results.verdict import with_verdict
from auditor.scope.selection import select_mutants


def run_audit(project: Project, observer: Observer) -> Result:
    began = time.monotonic()
    catalog = load_catalog(project.catalogs)
    setup = _setup(project)
    observer.chosen(setup)
    try:
        with open_bench(project) as bench:
            pending = PendingBaseline(bench)
            observer.stage("Planting bugs and running the tests")
            # Imported only now, so that loading libcst overlaps with the start of the workers.
            from auditor.planting.stage import plant

            planted = plant(project.sources, catalog, honour_pragmas=project.honours_pragmas)
            selected, scope = select_mutants(project, planted.mutants)
            vetted = vet(project, selected)
            unparsable = {path: (None, message) for path, message in planted.unparsable.items()} | vetted.unparsable
            findings = [*project.findings, *_unparsable_findings(project, unparsable)]
            baseline = pending.result()
            findings += outcome_findings(project, baseline)
            reach_map = ReachMap(project, baseline)
            _judge_all(bench, Judge(bench, baseline, reach_map), vetted.candidates, observer)
    except OSError as error:
        raise CannotAudit(f"The scratch copy cannot be used: {error}", "Check the temporary folder (TMPDIR).") from None

    coverage, files = measure(project.sources, reach_map.files)
    score = exact_score(vetted.mutants)
    used = {mutant.operator for mutant in vetted.mutants}
    _add_versions(setup, baseline)
    result = Result(
        tool_version=__version__,
        verdict="pass",
        setup=setup,
        tests=count_tests(baseline),
        coverage=coverage,
        score=None if score is None else percentage(score),
        seconds=round(time.monotonic() - began, 2),
        notices=baseline.notices,
        findings=findings,
        mutants=vetted.mutants,
        operators={name: note for name, note in catalog.notes().items() if name in used},
        files=files,
        scope=scope,
    )
    return with_verdict(result)


def _judge_all(bench: Bench, judge: Judge, candidates: list[Candidate], observer: Observer) -> None:
    observer.stage("Testing the mutants")
    done = itertools.count(1)

    def judge_one(lane: Lane, candidate: Candidate) -> None:
        judge.judge(lane, candidate)
        observer.advance(next(done), len(candidates))

    bench.map(judge_one, candidates)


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


def _setup(project: Project) -> Setup:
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
