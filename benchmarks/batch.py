"""`audit batch` on two cores, against a plain `pytest -q` of each submission: python -m benchmarks.batch [SIZE]...

Every submission is different and passes, so none is spared any work. Exits with 1 where the largest batch is above the
limit, or where time for each submission or memory grows with the size.

With --memory, it compares the controller's memory for 100 and 1,000 submissions, with a roster. Only ten are really
graded there, and their results stand in for the others'.
"""

from __future__ import annotations

import csv
import json
import random
import re
import shutil
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measuring import CORES, measure

SIZES = (30, 300)
MEMORY_SIZES = (100, 1000)
REALLY_GRADED = 10
LIMIT = 2
MOST_GROWTH = 1.2
PLAIN_RUNS = 9  # before each batch, and again after it
BATCH = ("batch", "in", "--task", "slotmerge", "--out", "out")
ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "tests" / "samples" / "submissions"

_TESTS = """\
import pytest

from slotmerge.intervals import merge_intervals


@pytest.mark.parametrize("spans, expected", {cases})
def test_merge(spans, expected):
    assert merge_intervals(spans) == expected
"""


@dataclass(frozen=True)
class Figures:
    seconds_each: float
    ratio: float
    megabytes: float


def write_submission(folder: Path, number: int, sample: Path) -> None:
    """A sample's solution under names of its own, with five to eight tests on numbers of its own."""
    rng = random.Random(number)
    shutil.copytree(sample / "slotmerge", folder / "slotmerge", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(SAMPLES / "honest_parametrize_with_junit" / "pyproject.toml", folder)
    solution = folder / "slotmerge" / "intervals.py"
    solution.write_bytes(re.sub(rb"\bspans\b", b"spans_%d" % number, solution.read_bytes()))
    a, b, c, d = sorted(rng.sample(range(0, 2000, 2), 4))
    touching = ([(a, b), (b, c)], [(a, c)])
    others = [
        ([(a, c), (b, d)], [(a, d)]),
        ([(a, d), (b, c)], [(a, d)]),
        ([(a, b), (b + 1, c)], [(a, b), (b + 1, c)]),
        ([(c, d), (a, b)], [(a, b), (c, d)]),
        ([(a, a), (c, d)], [(c, d)]),
        ([(d, c), (a, b)], [(a, b)]),
        ([(a, b)], [(a, b)]),
    ]
    (folder / "tests").mkdir()
    cases = [touching, *rng.sample(others, rng.randint(4, 7))]
    (folder / "tests" / "test_intervals.py").write_text(_TESTS.format(cases=cases))


def plain_seconds(submissions: list[Path], scratch: Path) -> list[float]:
    copies = [shutil.copytree(each, Path(tempfile.mkdtemp(dir=scratch), "copy")) for each in submissions[:PLAIN_RUNS]]
    return [measure([sys.executable, "-m", "pytest", "-q"], copy).seconds for copy in copies]


def write_class(size: int, scratch: Path) -> list[Path]:
    expected = json.loads((SAMPLES / "expected.json").read_text())
    samples = [SAMPLES / name for name, label in expected.items() if label["verdict"] == "pass"]
    submissions = [scratch / "in" / f"student-{number:04}" for number in range(size)]
    for number, folder in enumerate(submissions):
        write_submission(folder, number, samples[number % len(samples)])
    return submissions


def require_passes(size: int, scratch: Path) -> None:
    with (scratch / "out" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        verdicts = [row["verdict"] for row in csv.DictReader(file)]
    if verdicts != ["pass"] * size:
        raise SystemExit(f"Only {verdicts.count('pass')} of {size} submissions passed, so the figures mean nothing.")


def run(size: int, scratch: Path) -> Figures:
    submissions = write_class(size, scratch)
    plain_seconds(submissions[:1], scratch)  # to warm the system's caches
    times = plain_seconds(submissions, scratch)
    batch = measure([sys.executable, "-m", "auditor", *BATCH], scratch)
    plain = statistics.median(times + plain_seconds(submissions, scratch))
    require_passes(size, scratch)
    each = batch.seconds / size
    print(f"{size:>11} {batch.seconds:>7.1f} s {each:>6.2f} s {plain:>8.2f} s {each / plain:>6.2f}", end="")
    print(f" {batch.megabytes:>12.0f} MiB", flush=True)
    return Figures(each, each / plain, batch.megabytes)


def controller_megabytes(size: int, graded: Path, scratch: Path) -> float:
    students = [f"{folder.name},{number},A," for number, folder in enumerate(write_class(size, scratch))]
    (scratch / "roster.csv").write_text("\n".join(["Student,ID,Section,slotmerge (1)", *students]))
    command = [sys.executable, "-m", "benchmarks.stand_in_batch", str(graded), *BATCH, "--roster", "roster.csv"]
    megabytes = measure(command, scratch, {"PYTHONPATH": str(ROOT)}).megabytes
    require_passes(size, scratch)
    print(f"{size:>11} {megabytes:>7.1f} MiB", flush=True)
    return megabytes


def memory() -> int:
    with tempfile.TemporaryDirectory() as name:
        write_class(REALLY_GRADED, real := Path(name, "real"))
        measure([sys.executable, "-m", "auditor", *BATCH], real)
        print(f"submissions  controller (stand-in grades, copied from {REALLY_GRADED} real ones)")
        small, large = (controller_megabytes(size, real / "out", Path(name, str(size))) for size in MEMORY_SIZES)
    print(f"growth: memory {large / small:.2f} (limit {MOST_GROWTH})")
    return int(large / small > MOST_GROWTH)


def main(sizes: list[int]) -> int:
    print("submissions     batch     each  pytest -q  ratio  largest process")
    figures = []
    for size in sorted(sizes):
        with tempfile.TemporaryDirectory() as scratch:
            figures.append(run(size, Path(scratch)))
    first, last = figures[0], figures[-1]
    time_growth, memory_growth = last.seconds_each / first.seconds_each, last.megabytes / first.megabytes
    print(f"ratio {last.ratio:.2f} (limit {LIMIT}; {CORES} cores)")
    if len(figures) > 1:
        print(f"growth: time for each {time_growth:.2f}, memory {memory_growth:.2f} (limit {MOST_GROWTH})")
    return int(last.ratio > LIMIT or max(time_growth, memory_growth) > MOST_GROWTH)


if __name__ == "__main__":
    given = sys.argv[1:]
    sys.exit(memory() if given == ["--memory"] else main([int(size) for size in given] or list(SIZES)))
