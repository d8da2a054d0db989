"""What small jobs cost: `python -m benchmarks.start_up [ROUNDS]`

`audit --help` beside a bare interpreter, and an audit of slotmerge's reference and model suite beside mutmut's.
"""

from __future__ import annotations

import functools
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks import contenders, libraries
from benchmarks.rate import Contender

_PACKET = Path(__file__).parents[1] / "tasks" / "slotmerge"


def on_slotmerge(contender: Contender) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        for part in ("starter", "reference", "model"):
            shutil.copytree(_PACKET / part, Path(scratch, "work"), dirs_exist_ok=True)
        library = libraries.Library("", "slotmerge")
        return contender(library, Path(scratch, "work"), libraries.python()).measured.seconds


def of_command(*command: str | Path) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def compare(label: str, ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> None:
    _warm_up, *times = [(ours(), theirs()) for _ in range(rounds + 1)]
    first, second = (statistics.median(column) for column in zip(*times, strict=True))
    print(f"{label}: {first:.3f} s against {second:.3f} s, ratio {first / second:.2f}")


def main(rounds: int) -> None:
    audit, ours = Path(sys.executable).with_name("audit"), functools.partial(contenders.audit, catalog="mutmut")
    compare("--help", lambda: of_command(audit, "--help"), lambda: of_command(sys.executable, "-c", "pass"), 4 * rounds)
    compare("slotmerge", lambda: on_slotmerge(ours), lambda: on_slotmerge(contenders.mutmut), rounds)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
