"""The hidden checks, in a bench of their own: the candidate's tests, conftests and settings never enter it."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path

from auditor.classroom.grading.environment import require_packages
from auditor.classroom.grading.inside.check_runner import OUT_OF_TIME
from auditor.classroom.grading.prepared import INSIDE
from auditor.classroom.grading.stand_ins import Aliases
from auditor.classroom.packets.model import Files, Packet
from auditor.core import PACKAGE, CannotAudit
from auditor.engine import Judge
from auditor.execution import (
    Baseline,
    Bench,
    Candidate,
    Case,
    Lane,
    Limit,
    Run,
    cases_of,
    check_environment,
    open_bench,
)
from auditor.project import Project
from auditor.worker.protocol.events import Collecting, PublicNames, Uncollectable
from auditor.worker.protocol.orders import Job, Probes

_FOLDER = "_audit_checks"
# Behind the checks' own timers, for a solution that gets past them.
_SILENT_TIME_LIMITS = 15
_LONGEST_COUNTEREXAMPLE = 1000
# A mutant that hangs does so in every check, and checks are small: they get less patience than a suite.
_STEP_FLOOR = 100_000
# With less source than this, a second interpreter costs more than it saves.
_CHARACTERS_FOR_ONE_LANE = 2500
_UNUSED_PLUGINS = ("doctest", "junitxml", "pastebin", "stepwise", "faulthandler", "unraisableexception")


@dataclass(frozen=True)
class Checked:
    """What the checks say of a solution."""

    counterexamples: Mapping[str, str]  # by behaviour; none for those that are right
    aliases: Aliases
    hangs: bool = False


class HiddenChecks:
    def __init__(self, packet: Packet, bench: Bench) -> None:
        self._packet = packet
        self._bench = bench
        self._behaviours = list(packet.behaviours)
        self._everything = frozenset(range(len(self._behaviours)))
        self._green_trace: Run | None = None
        self._limit = Limit(stall=_SILENT_TIME_LIMITS * packet.task.check_seconds)

    def check(self, files: Files | None = None) -> Checked:
        """The solution, or the solution with `files` changed."""
        return self._bench.do(lambda lane: self._check(lane, files or {}))

    def label(self, checked: Checked, candidates: Sequence[Candidate]) -> None:
        """Sets what each mutant `breaks`, of the behaviours that the solution gets right."""
        if baseline := self._baseline(frozenset(map(self._behaviours.index, checked.counterexamples))):
            found = Judge(self._bench, baseline, candidates, _STEP_FLOOR).killers(candidates)
            for candidate, killers in zip(candidates, found, strict=True):
                candidate.mutant.breaks = [self._behaviours[index] for index in killers]

    def _baseline(self, failed: frozenset[int]) -> Baseline | None:
        """None where no failure could be blamed on a mutant."""
        if len(failed) == len(self._behaviours):
            return None
        traced = self._green_trace or self._bench.do(lambda lane: self._run(lane, {"trace": {}}, failed, {}))
        cases = cases_of(traced)
        if {index for index, case in enumerate(cases) if case.outcome == "passed"} | failed != self._everything:
            return None
        return Baseline(cases, traced, traced, uncollectable=[], skipped_files=[], discredited=failed)

    def _check(self, lane: Lane, files: Files) -> Checked:
        probes: Probes = {"public_names": list(self._packet.task.public)}
        if not files:
            # For a right solution, this one run serves the mutants too. Tracing is slow, so it never fails one.
            run = self._run(lane, {**probes, "trace": {}}, frozenset(), files)
            if [case.outcome for case in cases_of(run)] == ["passed"] * len(self._behaviours):
                self._green_trace = run
                return Checked({}, _aliases(run))
        done: dict[int, Case] = {}
        while len(done) < len(self._behaviours):  # A check that ends the process leaves the rest for another run.
            run = self._run(lane, probes, frozenset(done), files)
            ran = {index: case for index, case in enumerate(cases_of(run)) if case.outcome != "not-run"}
            if not ran.keys() - done.keys():
                return self._unloadable(run)
            done = ran | done
        failed = {self._behaviours[index]: case for index, case in sorted(done.items()) if case.outcome != "passed"}
        require_packages(self._bench.project, self._packet, failed.values(), "The solution")
        messages = {name: _counterexample(case.message) for name, case in failed.items()}
        return Checked(messages, _aliases(run), hangs=any(OUT_OF_TIME in text for text in messages.values()))

    def _run(self, lane: Lane, probes: Probes, skipped: frozenset[int], files: Files) -> Run:
        ids = [f"{_FOLDER}/test_hidden.py::test_{self._behaviours[index]}" for index in sorted(skipped)]
        job: Job = {"probes": probes, "report": True, "skip_ids": ids}
        run = lane.run(self._bench.start, job, self._limit, files)
        check_environment(self._bench.project, run)
        return run

    def _unloadable(self, run: Run) -> Checked:
        if run.first(Uncollectable) or not run.first(Collecting):
            raise CannotAudit("The hidden checks cannot be loaded.", "Check the packet with `audit task verify`.")
        how = "does not finish" if run.exit_code is None else f"ends the process (exit status {run.exit_code})"
        return Checked(dict.fromkeys(self._behaviours, f"Importing the solution {how}."), {}, run.exit_code is None)


@contextlib.contextmanager
def open_hidden_checks(packet: Packet, project: Project) -> Iterator[HiddenChecks]:
    with open_bench(_project_of_checks(packet, project)) as bench:
        yield HiddenChecks(packet, bench)


def _project_of_checks(packet: Packet, project: Project) -> Project:
    import_path = " ".join(f'"{root}"' for root in project.import_roots)
    files = {
        "test_hidden.py": _test_module(packet).encode(),
        "hidden_checks.py": packet.checks,
        "audit_checks.py": (PACKAGE / "classroom" / "packets" / "audit_checks.py").read_bytes(),
        "check_runner.py": (INSIDE / "check_runner.py").read_bytes(),
    }
    overlay = {f"{_FOLDER}/{name}": data for name, data in files.items()}
    overlay[f"{_FOLDER}.ini"] = f"[pytest]\npythonpath = {import_path}\n".encode()
    arguments = ["-c", f"{_FOLDER}.ini", "--noconftest", f"{_FOLDER}/test_hidden.py"]
    if project.python == Path(sys.executable) and not metadata.version("pytest").startswith(
        ("8.0", "8.1", "8.2", "8.3")
    ):
        arguments.append("--disable-plugin-autoload")
    arguments += [f"-pno:{name}" for name in _UNUSED_PLUGINS]
    is_small = sum(len(source.text) for source in project.sources) < _CHARACTERS_FOR_ONE_LANE
    # Package metadata could register a pytest plugin.
    kept = (path for path in project.files if not path.partition("/")[0].lower().endswith((_FOLDER, "-info")))
    suite = {path for path in project.test_files if path.partition("/")[0] not in packet.packages}
    return replace(
        project,
        files=tuple(path for path in kept if path not in suite),
        overlay=overlay,
        test_files=tuple(path for path in overlay if path.endswith(".py")),
        pytest_args=tuple(arguments),
        timeout=None,
        jobs=1 if is_small else project.jobs,
    )


def _test_module(packet: Packet) -> str:
    task = packet.task
    modules = sorted({entry.partition(":")[0] for entry in task.public})
    lines = [
        "import pytest",
        "from check_runner import CheckRunner",
        "pytest.register_assert_rewrite('hidden_checks')",
        f"runner = CheckRunner('hidden_checks', {modules!r}, {task.seed!r}, {task.check_seconds!r})",
    ]
    for behaviour, parameters in packet.check_parameters.items():
        fixtures = ", ".join(name for name in parameters if name != "rng")
        arguments = "".join(f", {name}={None if name == 'rng' else name}" for name in parameters)
        lines.append(f"def test_{behaviour}({fixtures}): runner.run({behaviour!r}{arguments})")
    return "\n".join(lines) + "\n"


def _aliases(run: Run) -> Aliases:
    event = run.first(PublicNames)
    return event.aliases if event else {}


def _counterexample(message: str) -> str:
    plain = message.removeprefix("audit_checks.Mismatch: ").removeprefix("AssertionError: ")
    return plain[:_LONGEST_COUNTEREXAMPLE] or "The check fails."
