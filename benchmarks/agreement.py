"""The fast engine against plain, on generated projects: `python -m benchmarks.agreement [--verdicts N] [--seed N]`

Each mutant is judged by plain, by each step alone, and by all steps together. Only verdicts that a faster step gave are
counted. Exits with 1 on any disagreement.
"""

from __future__ import annotations

import argparse
import itertools
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from auditor.core import DETECTED, Observer
from auditor.engine import Judge
from auditor.execution import PendingBaseline, open_bench, plant_and_vet
from auditor.mutation import load_catalog
from auditor.project import STEPS, Options, discover
from benchmarks.generator import generate

TOGETHER = "all together"


class Comparison(NamedTuple):
    steps: str  # those that were switched on
    mutant: str
    is_detected: bool
    agrees: bool


def compare(root: Path, jobs: int | None = None) -> Iterator[Comparison]:
    project = discover(root, Options(source=("lib.py",), jobs=jobs, python=os.environ.get("AUDIT_TEST_PYTHON")))
    with open_bench(project) as bench:
        pending = PendingBaseline(bench)
        candidates = plant_and_vet(project, load_catalog(project.catalogs)).candidates
        baseline = pending.result()
        assert baseline.kept and not baseline.left_out, f"The tests of {root} are not green."

        def statuses(*steps: str) -> list[str]:
            """A mutant that all of these steps decline is an `error`."""
            bench.project = replace(project, switched_off=frozenset({*STEPS, "plain"}.difference(steps)))
            Judge(bench, baseline, candidates).judge_all(Observer())
            return [candidate.mutant.status for candidate in candidates]

        truths = statuses("plain")
        assert "error" not in truths, f"Plain gives no verdict on a mutant of {root}."
        for label, steps in [*((step, [step]) for step in STEPS), (TOGETHER, STEPS)]:
            for candidate, status, truth in zip(candidates, statuses(*steps), truths, strict=True):
                mutant = candidate.mutant
                if status != "error":
                    name = (
                        f"line {mutant.line}, {mutant.original!r} -> {mutant.replacement!r}: {status} by {mutant.route}"
                    )
                    yield Comparison(label, name, truth in DETECTED, (status in DETECTED) == (truth in DETECTED))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verdicts", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0, help="that of the first project")
    arguments = parser.parse_args()
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    verdicts, detected, wrong = Counter[str](), Counter[str](), Counter[str]()
    seeds = itertools.count(arguments.seed)
    while verdicts.total() < arguments.verdicts:
        with tempfile.TemporaryDirectory() as scratch:
            for each in compare(generate(Path(scratch), seed := next(seeds))):
                verdicts[each.steps] += 1
                detected[each.steps] += each.is_detected
                wrong[each.steps] += not each.agrees
                if not each.agrees:
                    print(f"Seed {seed}, {each.steps}: {each.mutant}", file=sys.stderr)
    print("| Steps on | Verdicts | Detected | Disagreements |\n|---|---|---|---|")
    for label in (*STEPS, TOGETHER):
        print(f"| {label} | {verdicts[label]:,} | {detected[label]:,} | {wrong[label]} |")
    print(f"\n{verdicts.total():,} verdicts on {next(seeds) - arguments.seed} projects.")
    return int(wrong.total() > 0)


if __name__ == "__main__":
    sys.exit(main())
