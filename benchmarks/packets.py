"""Each packet's model solution, graded, against a plain `pytest -q` of it: python -m benchmarks.packets [NAME]...

Exits with 1 where a grade takes longer than the limit.
"""

from __future__ import annotations

import statistics
import sys
import tempfile
from pathlib import Path

from auditor.classroom import find_packet, shipped_folders
from auditor.classroom.packets.handout import write_new_folder
from benchmarks.grade import seconds
from benchmarks.measuring import CORES

LIMIT_SECONDS = 15


def main(names: list[str]) -> int:
    times = []
    print(f"{'packet':<14} {'grade':>7} {'against pytest -q':>18}")
    for name in names or shipped_folders():
        packet = find_packet(name)
        with tempfile.TemporaryDirectory() as temporary:
            write_new_folder(folder := Path(temporary, "submission"), {**packet.reference, **packet.model})
            times.append(graded := seconds(["auditor", "grade", ".", "--task", name], folder))
            print(f"{name:<14} {graded:>5.1f} s {graded / seconds(['pytest', '-q'], folder):>18.1f}", flush=True)
    print(f"median {statistics.median(times):.1f} s, longest {max(times):.1f} s (limit {LIMIT_SECONDS}; {CORES} cores)")
    return int(max(times) > LIMIT_SECONDS)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
