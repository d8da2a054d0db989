"""Exports to grade, and short ways to run a batch and to read what it wrote."""

import csv
import io
import json
import subprocess
import sys
import time
import warnings
import zipfile

from locations import SAMPLE_FOLDER
from sample_submissions import CAN_CONFINE

from auditor.cli.main import main

SUBMISSIONS = SAMPLE_FOLDER / "submissions"
SOLUTION = (SUBMISSIONS / "honest_parametrize_with_junit" / "slotmerge" / "intervals.py").read_bytes()
TESTS = (SUBMISSIONS / "honest_parametrize_with_junit" / "tests" / "test_intervals.py").read_bytes()
SETTINGS = (SUBMISSIONS / "honest_parametrize_with_junit" / "pyproject.toml").read_bytes()
PROJECT = {
    "pyproject.toml": SETTINGS,
    "slotmerge/__init__.py": b"",
    "slotmerge/intervals.py": SOLUTION,
    "tests/test_intervals.py": TESTS,
}
# It fails before any of it runs, which makes it cheap to grade.
UNSOLVED = {"pyproject.toml": SETTINGS, "scripts/try_it.py": b"import slotmerge\n"}


def under(folder, files):
    return {f"{folder}/{path}": data for path, data in files.items()}


def zipped(files):
    """Takes a list of pairs too, in which a name may come twice."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive, warnings.catch_warnings(action="ignore"):
        for name, data in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, data)
    return content.getvalue()


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def arguments(path, out, *more, task="slotmerge"):
    return ["batch", *map(str, (path, "--task", task, "--out", out, *more)), *([] if CAN_CONFINE else ["--no-sandbox"])]


def audit_batch(path, out, *more, task="slotmerge"):
    return main(arguments(path, out, *more, task=task))


def start_batch(path, out, *more, **options):
    return subprocess.Popen([sys.executable, "-m", "auditor", *arguments(path, out, *more)], **options)


def grades(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["submission"]: row for row in csv.DictReader(file)}


def verdicts(out):
    return {name: row["verdict"] for name, row in grades(out).items()}


def result_in(out, name):
    return json.loads((out / grades(out)[name]["reports"] / "result.json").read_bytes())


def substance(result):
    """Of a result as JSON, what may not depend on where it was graded."""
    findings = [(finding["code"], finding["severity"], finding["message"]) for finding in result["findings"]]
    mutants = [(mutant["id"], mutant["status"], mutant["breaks"]) for mutant in result["mutants"]]
    return result["verdict"], result["grade"], result["tests"], findings, mutants


def wait_for(condition, seconds=600):
    """The limit only keeps a broken test from waiting for ever."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found
