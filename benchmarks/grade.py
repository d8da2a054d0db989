"""One slotmerge grade against a plain `pytest -q` of the same submission: python -m benchmarks.grade [ROUNDS]

The two take turns, so the ratio holds up better than either time. Exits with 1 where it is above the limit.
"""

from __future__ import annotations

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import CORES, measure

LIMIT = 8
SUBMISSION = Path(__file__).parents[1] / "tests" / "samples" / "submissions" / "honest_parametrize_with_junit"


def seconds(arguments: list[str], folder: Path) -> float:
    variables = {"AUDIT_STATE_DIR": str(folder.parent / "state")}
    return measure([sys.executable, "-m", *arguments], folder, variables).seconds


def main(rounds: int) -> int:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(shutil.copytree(SUBMISSION, Path(temporary, "submission")))
        commands = [["pytest", "-q"], ["auditor", "grade", ".", "--task", "slotmerge"]]
        _warm_up, *times = [[seconds(command, folder) for command in commands] for _ in range(rounds + 1)]
    plain, graded = (statistics.median(column) for column in zip(*times, strict=True))
    print(f"pytest -q    {plain:.2f} s")
    print(f"audit grade  {graded:.2f} s")
    print(f"ratio        {graded / plain:.1f} (limit {LIMIT}; medians of {rounds}, {CORES} cores)")
    return int(graded / plain > LIMIT)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 5))
