"""Mutants judged per second of whole-process time, and wrong verdicts: `python -m benchmarks.rate [LIBRARY]...`

Beside mutmut, both tools plant mutmut's operators. With `--peers PYTHON`, an interpreter of 3.12 or later, the default
catalogue meets moonbuggy and irradiate instead. Every tool starts cold on a fresh copy, and has two cores.
"""

from __future__ import annotations

import argparse
import functools
import shutil
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks import contenders, libraries
from benchmarks.contenders import Showing
from benchmarks.libraries import LIBRARIES, Library
from benchmarks.rechecking import wrong_verdicts

Contender = Callable[[Library, Path, Path], Showing]

_BESIDE_MUTMUT: dict[str, Contender] = {
    "audit": functools.partial(contenders.audit, catalog="mutmut"),
    "mutmut": contenders.mutmut,
}
_BESIDE_PEERS: dict[str, Contender] = {
    "audit": contenders.audit,
    "moonbuggy": contenders.moonbuggy,
    "irradiate": contenders.irradiate,
}


def show(name: str, tool: str, contender: Contender, python: Path, sample: int) -> float:
    """Prints a row, and returns the rate."""
    origin = libraries.fetch(name)
    with tempfile.TemporaryDirectory() as scratch:
        showing = contender(LIBRARIES[name], Path(shutil.copytree(origin, Path(scratch, name))), python)
        wrong = wrong_verdicts(origin, python, showing.claims, sample)
    cells = [f"{name} {LIBRARIES[name].version}", tool, f"{showing.judged:,}", f"{showing.measured.seconds:.1f} s"]
    print(
        "|", " | ".join([*cells, f"{showing.rate:.1f}", wrong, f"{showing.measured.megabytes:.0f} MB"]), "|", flush=True
    )
    return showing.rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=libraries.USUAL, metavar="LIBRARY", help=", ".join(LIBRARIES))
    parser.add_argument("--peers", type=Path, metavar="PYTHON")
    parser.add_argument("--sample", type=int, default=30, help="how many verdicts of each run are rechecked")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - LIBRARIES.keys():
        parser.error(f"{', '.join(sorted(unknown))}: choose from {', '.join(LIBRARIES)}")
    tools = _BESIDE_PEERS if arguments.peers else _BESIDE_MUTMUT
    python = libraries.python_with_peers(arguments.peers) if arguments.peers else libraries.python()
    print("| Library | Tool | Judged | Time | A second | Wrong | Largest process |\n|---|---|---|---|---|---|---|")
    ratios = {}
    for name in arguments.names:
        ours, *theirs = (show(name, tool, contender, python, arguments.sample) for tool, contender in tools.items())
        ratios[name] = ours / max(theirs)
    print("\nOur rate against the fastest other:", *(f"{name} {ratio:.1f}," for name, ratio in ratios.items()), end=" ")
    print(f"geometric mean {statistics.geometric_mean(ratios.values()):.1f}")


if __name__ == "__main__":
    main()
