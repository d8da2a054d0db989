"""Mutants judged per second of whole-process time, beside mutmut: `python -m benchmarks.rate [LIBRARY]...`

Both tools plant mutmut's operators, start cold on a fresh copy, and have two cores. Uncovered mutants are left out.
"""

from __future__ import annotations

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks import libraries
from benchmarks.measuring import CORES, Measured, measure

# mutmut's best settings: a short timeout, and whatever it needs in order to run that library at all.
_MUTMUT_SETTINGS: dict[str, dict[str, object]] = {
    "inflection": {"source_paths": ["inflection"]},
    "semver": {
        "source_paths": ["src/semver"],
        "also_copy": ["docs", ".pytest.ini", "README.rst", "CHANGELOG.rst"],
        "process_isolation": "forkserver",
        "pytest_add_cli_args": [
            "--no-cov",
            "--deselect=tests/test_pysemver-cli.py::test_main_file_should_run_package_directly",
            "--deselect=tests/test_deprecated_functions.py::"
            "test_deprecation_warning_is_shown_by_default_when_called_from_main",
        ],
    },
    "cachetools": {"source_paths": ["src/cachetools"]},
}
_SHORT_TIMEOUT = {"timeout_multiplier": 3.0, "timeout_constant": 0.3}


@dataclass(frozen=True)
class Rate:
    judged: int
    measured: Measured

    @property
    def per_second(self) -> float:
        return self.judged / self.measured.seconds

    def __str__(self) -> str:
        return f"{self.judged:,} in {self.measured.seconds:.1f} s = {self.per_second:.1f}/s"


def run_audit(project: Path) -> Rate:
    report = project.parent / "result.json"
    command = [sys.executable, "-m", "auditor", "mutate", str(project), "--python", str(libraries.python())]
    command += ["--catalog", "mutmut", "--no-cache", "--jobs", str(CORES), "--report", f"json:{report}"]
    measured = measure(command, project.parent, {"AUDIT_STATE_DIR": str(project.parent / "state")})
    statuses = [mutant["status"] for mutant in json.loads(report.read_bytes())["mutants"]]
    return Rate(sum(status in ("killed", "timeout", "survived") for status in statuses), measured)


def run_mutmut(name: str, project: Path) -> Rate:
    settings = [f"{key} = {json.dumps(value)}" for key, value in (_MUTMUT_SETTINGS[name] | _SHORT_TIMEOUT).items()]
    with (project / "pyproject.toml").open("a") as file:
        print("\n[tool.mutmut]", *settings, sep="\n", file=file)
    mutmut = libraries.python().with_name("mutmut")
    measured = measure([mutmut, "run", "--max-children", str(CORES)], project)
    subprocess.run([mutmut, "export-cicd-stats"], cwd=project, check=True, capture_output=True)
    counts = json.loads((project / "mutants" / "mutmut-cicd-stats.json").read_bytes())
    return Rate(counts["total"] - counts["no_tests"] - counts["skipped"], measured)


def main(names: list[str]) -> None:
    libraries.python()
    print("| Library | audit | mutmut | Ratio | Our largest process |\n|---|---|---|---|---|")
    ratios = []
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            ours = run_audit(Path(shutil.copytree(libraries.fetch(name), Path(scratch, "audit", name))))
            theirs = run_mutmut(name, Path(shutil.copytree(libraries.fetch(name), Path(scratch, "mutmut", name))))
        ratios.append(ours.per_second / theirs.per_second)
        library = f"{name} {libraries.LIBRARIES[name]}"
        print(f"| {library} | {ours} | {theirs} | {ratios[-1]:.1f} | {ours.measured.megabytes:.0f} MB |", flush=True)
    print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.1f}")


if __name__ == "__main__":
    main(sys.argv[1:] or list(libraries.LIBRARIES))
