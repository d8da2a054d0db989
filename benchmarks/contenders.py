"""Running each mutation tester cold, with its best settings, in a copy of a project that it may write to."""

from __future__ import annotations

import functools
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.libraries import Library
from benchmarks.measuring import CORES, Measured, measure
from benchmarks.rechecking import Claim, Files

_MUTMUT_TIMEOUT = {"timeout_multiplier": 3.0, "timeout_constant": 0.3}
_MOONBUGGY_TIMEOUT = 3
# A whole run of irradiate takes up to half an hour a library.
_IRRADIATE_SAMPLE = 150


@dataclass(frozen=True)
class Showing:
    judged: int  # without the mutants that no test covers
    measured: Measured
    claims: list[Claim]

    @property
    def rate(self) -> float:
        return self.judged / self.measured.seconds


def audit(library: Library, project: Path, python: Path, catalog: str = "default") -> Showing:
    report = project.parent / "result.json"
    command = [sys.executable, "-m", "auditor", "mutate", str(project), "--python", str(python), "--no-cache"]
    command += ["--catalog", catalog, "--jobs", str(CORES), "--report", f"json:{report}"]
    command += [f"--source={path}" for path in library.only]
    measured = measure(command, project.parent, {"AUDIT_STATE_DIR": str(project.parent / "state")})
    mutants = [mutant for mutant in json.loads(report.read_bytes())["mutants"] if mutant["status"] != "ignored"]

    def files(mutant: dict[str, Any]) -> Files:
        start, end = (mutant["line"], mutant["column"]), (mutant["end_line"], mutant["end_column"])
        return _edited(project, mutant["file"], start, end, mutant["replacement"])

    claims = [Claim(m["id"], m["status"] in ("killed", "timeout"), functools.partial(files, m)) for m in mutants]
    return Showing(sum(m["status"] in ("killed", "timeout", "survived") for m in mutants), measured, claims)


def mutmut(library: Library, project: Path, python: Path) -> Showing:
    settings = {"source_paths": [library.source], **library.mutmut, **_MUTMUT_TIMEOUT}
    settings |= {"only_mutate": library.only} if library.only else {}
    with (project / "pyproject.toml").open("a") as file:
        print(
            "\n[tool.mutmut]", *(f"{key} = {json.dumps(value)}" for key, value in settings.items()), sep="\n", file=file
        )
    program = python.with_name("mutmut")
    measured = measure([program, "run", "--max-children", str(CORES)], project)
    listing = subprocess.run([program, "results", "--all", "true"], cwd=project, check=True, capture_output=True)
    statuses = dict(line.strip().split(": ") for line in listing.stdout.decode().splitlines() if "__mutmut_" in line)
    originals = {path: path.read_bytes() for path in (project / library.source).rglob("*.py")}

    def files(name: str) -> Files:
        subprocess.run([program, "apply", name], cwd=project, capture_output=True, check=False)
        changed = {path: path.read_bytes() for path, data in originals.items() if path.read_bytes() != data}
        for path in changed:
            path.write_bytes(originals[path])
        return {str(path.relative_to(project)): data for path, data in changed.items()}

    meanings = {"killed": True, "timeout": True, "segfault": True, "survived": False, "no tests": False}
    claims = [Claim(n, meanings[s], functools.partial(files, n)) for n, s in statuses.items() if s in meanings]
    return Showing(sum(status not in ("no tests", "skipped") for status in statuses.values()), measured, claims)


def moonbuggy(library: Library, project: Path, python: Path) -> Showing:
    command: list[str | Path] = [python.with_name("moonbuggy"), "--source", library.source, "--no-cache", "--quiet"]
    command += [f"--jobs={CORES}", f"--timeout={_MOONBUGGY_TIMEOUT}", "--flaky-probe=0"]
    if library.addopts_without_coverage:
        command += ["--pytest-arg=-o", f"--pytest-arg=addopts={library.addopts_without_coverage}"]
    measured = measure(command, project, {"PYTHONPATH": str(project / "src")}, exit_codes=(0, 1))
    mutants = list(map(json.loads, (project / ".moonbuggy" / "results.jsonl").read_text().splitlines()))

    def files(mutant: dict[str, Any]) -> Files:
        text = (project / mutant["file"]).read_text().splitlines()[mutant["line"] - 1]
        if (column := text.find(mutant["original"]) + 1) == 0:
            return {}
        start, end = (mutant["line"], column), (mutant["line"], column + len(mutant["original"]))
        return _edited(project, mutant["file"], start, end, mutant["mutated"])

    meanings = {"KILLED": True, "KILLED_BY_ERROR": True, "TIMEOUT": True, "SURVIVED": False, "NO_COVERAGE": False}
    claims = [
        Claim(m["id"], meanings[m["status"]], functools.partial(files, m)) for m in mutants if m["status"] in meanings
    ]
    judged = sum(m["status"] in meanings and m["status"] != "NO_COVERAGE" for m in mutants)
    return Showing(judged, measured, claims)


def irradiate(library: Library, project: Path, python: Path) -> Showing:
    command: list[str | Path] = [python.with_name("irradiate"), "run", library.source, "--python", python, "--no-cache"]
    command += [f"--workers={CORES}", "--timeout-multiplier=3", f"--sample={_IRRADIATE_SAMPLE}", "--no-source-patch"]
    command += ["--report=json", "--pytest-args=--no-cov", f"--tests-dir={library.tests}"]
    measured = measure(command, project)
    report = json.loads((project / "irradiate-report.json").read_bytes())
    mutants = [(path, mutant) for path, file in report["files"].items() for mutant in file["mutants"]]

    def files(path: str, mutant: dict[str, Any]) -> Files:
        start, end = ((mutant["location"][key]["line"], mutant["location"][key]["column"]) for key in ("start", "end"))
        return _edited(project, str(Path(library.source).parent / path), start, end, mutant["replacement"])

    meanings = {"Killed": True, "Timeout": True, "Survived": False, "NoCoverage": False}
    claims = [
        Claim(m["id"], meanings[m["status"]], functools.partial(files, path, m))
        for path, m in mutants
        if m["status"] in meanings
    ]
    return Showing(sum(m["status"] != "NoCoverage" for _, m in mutants), measured, claims)


def _edited(project: Path, path: str, start: tuple[int, int], end: tuple[int, int], replacement: str) -> Files:
    """Positions are a line and a column, each counted from 1."""
    lines = (project / path).read_bytes().decode().split("\n")
    before = "\n".join([*lines[: start[0] - 1], lines[start[0] - 1][: start[1] - 1]])
    after = "\n".join([lines[end[0] - 1][end[1] - 1 :], *lines[end[0] :]])
    return {path: (before + replacement + after).encode()}
