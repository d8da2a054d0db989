"""audit on its own code: `python -m benchmarks.self_audit [PACKAGE]...`

Each package meets only the test files that are about it and run in seconds. The other packages are tested through
whole audits and grades, which would take minutes for each survivor.
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.measuring import measure

_ROOT = Path(__file__).parents[1]
_PACKAGES = ("classroom/intake", "project")


def audit(package: str, report: Path) -> Counter[str]:
    command = [sys.executable, "-m", "auditor", "mutate", ".", f"--source=auditor/{package}", f"--report=json:{report}"]
    measure([*command, "--", f"tests/{package}"], _ROOT)
    return Counter(mutant["status"] for mutant in json.loads(report.read_bytes())["mutants"])


def _show(label: str, counts: Counter[str]) -> None:
    detected = counts["killed"] + counts["timeout"]
    scored = detected + counts["survived"] + counts["no-coverage"]
    print(f"| {label} | {scored:,} | {counts['survived']} | {counts['no-coverage']} | {detected / scored:.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", default=_PACKAGES, metavar="PACKAGE", help=", ".join(_PACKAGES))
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to leave the results, for `audit report`")
    arguments = parser.parse_args()
    if unknown := set(arguments.packages) - set(_PACKAGES):
        parser.error(f"{', '.join(sorted(unknown))}: choose from {', '.join(_PACKAGES)}")
    print("| Package | Mutants | Survived | Not covered | Score |\n|---|---|---|---|---|")
    total = Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        for package in arguments.packages:
            counts = audit(package, Path(arguments.keep or scratch, f"{Path(package).name}.json").absolute())
            _show(f"`auditor/{package}`", counts)
            total += counts
    _show("Together", total)


if __name__ == "__main__":
    main()
