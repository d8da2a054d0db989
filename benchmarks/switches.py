"""What each step and each saving of the engine is worth: `python -m benchmarks.switches [SWITCH]...`

Each cell is the time of an audit with that switch off, against the median of three with all on. The libraries are
audited in one shard of four. Exits with 1 where a switch changes which mutants are detected.
"""

from __future__ import annotations

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

from auditor.core import DETECTED
from auditor.project import SAVINGS, STEPS
from benchmarks import libraries, scale
from benchmarks.measuring import CORES, measure

_SWITCHES = (*STEPS, *SAVINGS)


def audit(project: Path, switch: str, scratch: Path, shard: str) -> tuple[float, set[str]]:
    """The seconds, and the ids of the detected mutants."""
    report = scratch / "result.json"
    command = [sys.executable, "-m", "auditor", "mutate", str(project), "--python", str(libraries.python())]
    command += ["--no-cache", f"--jobs={CORES}", f"--shard={shard}", f"--report=json:{report}"]
    seconds = measure(command, scratch, {"AUDIT_SWITCH_OFF": switch, "AUDIT_STATE_DIR": str(scratch)}).seconds
    return seconds, {each["id"] for each in json.loads(report.read_bytes())["mutants"] if each["status"] in DETECTED}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("switches", nargs="*", default=_SWITCHES, metavar="SWITCH", help=", ".join(_SWITCHES))
    switches = parser.parse_args().switches
    middle, differs = len(switches) // 2, False
    print("| Project | All on |", " | ".join(switches), "|\n|---|---|" + "---|" * len(switches))
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        scale.generate(scratch / "generated", modules=4)
        subjects = [(scratch / "generated", "1/1"), *((libraries.fetch(name), "1/4") for name in libraries.USUAL)]
        for project, shard in subjects:
            order = ["", *switches[:middle], "", *switches[middle:], ""]
            runs = [(switch, *audit(project, switch, scratch, shard)) for switch in order]
            usual = statistics.median(seconds for switch, seconds, _ in runs if not switch)
            cells = [f"{seconds / usual:.2f}" for switch, seconds, _ in runs if switch]
            print(f"| {project.name} | {usual:.1f} s |", " | ".join(cells), "|", flush=True)
            for switch, _, detected in runs:
                if changed := detected ^ runs[0][2]:
                    differs = True
                    print(f"With {switch or 'nothing'} off: {', '.join(sorted(changed))}", file=sys.stderr)
    return int(differs)


if __name__ == "__main__":
    sys.exit(main())
