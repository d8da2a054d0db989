"""The Gradescope autograder in a scratch layout. `setup.sh` needs a package index, so `.ci/run` runs that."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import pytest
from locations import SAMPLE_FOLDER
from sample_batches import audit_batch, grades, result_in, under, write, zipped
from sample_hand_ins import HAND_INS, TESTS_ALONE
from sample_submissions import grade

from auditor.classroom.autograder.budget import container_memory, seconds_to_grade, share_out
from auditor.classroom.packets.load import load_packet
from auditor.classroom.packets.shelf import find_packet
from auditor.cli.main import main
from auditor.execution.setup import MEMORY_LIMIT
from auditor.project.interpreter import usable_cores

IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
SUBMISSION = SAMPLE_FOLDER / "submissions" / "honest_parametrize_with_junit"

# The submission is graded a pass only if this holds.
GUARD = """
import os

def pytest_sessionstart():
    assert os.geteuid() != 0
    assert not os.access({root!r} + "/source/packet/checks.py", os.R_OK)
    assert not os.access({root!r} + "/results/results.json", os.W_OK)
"""


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "autograder.zip"
    assert main(["task", "export", "slotmerge", "--gradescope", str(path), "--minutes", "40"]) == 0
    with zipfile.ZipFile(path) as opened:
        yield opened


@pytest.fixture
def layout(archive):
    """What `setup.sh` leaves, on a system that cannot confine. Not in `tmp_path`, which is closed to other users."""
    if sys.platform != "linux":
        pytest.skip("Gradescope runs Linux")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        archive.extractall(root / "source")
        version = archive.read("python-version").decode().strip()
        python = f"/usr/bin/python{version}" if IS_ROOT else sys.executable
        installed = Path(sysconfig.get_path("purelib"))
        if IS_ROOT and not (os.path.exists(python) and all(part.stat().st_mode & 1 for part in installed.parents)):
            pytest.skip(f"as root, needs {python} and an environment that other users can read")
        subprocess.run([python, "-m", "venv", "--without-pip", root / "audit-env"], check=True)
        packages = root / "audit-env" / "lib" / f"python{version}" / "site-packages"
        for package in installed.iterdir():
            if not any(
                word in package.name for word in ("landlock", "audit", ".pth", "xdist", "randomly", "pytest_cov")
            ):
                (packages / package.name).symlink_to(package)
        shutil.copytree(root / "source" / "auditor", packages / "auditor")
        yield root


def run_autograder(root):
    env = os.environ | {"AUTOGRADER_ROOT": str(root)}
    done = subprocess.run(["bash", root / "source" / "run_autograder"], env=env, capture_output=True, text=True)
    return json.loads((root / "results" / "results.json").read_bytes()), done.stdout + done.stderr


def test_the_zip_has_executable_scripts_the_same_packet_and_no_other(archive, tmp_path):
    assert [archive.getinfo(name).external_attr >> 16 & 0o777 for name in ("setup.sh", "run_autograder")] == [0o755] * 2
    archive.extractall(tmp_path)
    assert load_packet(tmp_path / "packet").digest == find_packet("slotmerge").digest
    assert os.listdir(tmp_path / "auditor" / "data" / "tasks") == [".keep"]
    assert seconds_to_grade(tmp_path) == 39 * 60
    requirements = archive.read("requirements.txt").decode().splitlines()
    assert f"pytest=={pytest.__version__}" in requirements
    assert not any(line.startswith(("audit", "ruff")) for line in requirements)


def test_it_grades_without_confinement_and_without_privileges(layout):
    shutil.copytree(SUBMISSION, layout / "submission")
    if IS_ROOT:
        (layout / "submission" / "conftest.py").write_text(GUARD.format(root=str(layout)))
    results, log = run_autograder(layout)
    assert (results["score"], results["extra_data"]["verdict"]) == (12, "pass"), log
    assert "Grading without confinement" in log
    assert {test["visibility"] for test in results["tests"]} == {"visible"}  # One hidden test would hide the total.


@pytest.mark.slow
@pytest.mark.parametrize("files", [HAND_INS["bare"], TESTS_ALONE], ids=["loose", "tests"])
def test_grade_batch_and_the_autograder_agree(layout, tmp_path, files):
    write(layout / "submission", files)
    write(tmp_path / "class", {"a.zip": zipped(files)} | under("b", files))

    single = grade(layout / "submission")
    assert audit_batch(tmp_path / "class", tmp_path / "out", "--jobs", "1") == 0
    results, log = run_autograder(layout)

    marks = {(row["verdict"], float(row["points"])) for row in grades(tmp_path / "out").values()}
    assert marks == {(single.verdict, single.grade.points)} == {(results["extra_data"]["verdict"], results["score"])}, (
        log
    )
    assert {result_in(tmp_path / "out", name)["grade"]["hashes"]["submission"] for name in "ab"} == {
        single.grade.hashes["submission"]
    }
    assert single.grade.points == 12 or files is TESTS_ALONE


@pytest.mark.slow
def test_running_out_of_memory_or_time_is_said_and_is_no_fail(layout):
    shutil.copytree(SUBMISSION, layout / "submission")
    room = share_out(container_memory(), usable_cores()).memory
    if room < MEMORY_LIMIT:
        write(layout / "submission", {"tests/test_big.py": f"def test_big():\n    assert bytes({room})\n"})
        results, log = run_autograder(layout)
        assert results["output"].startswith("NOT GRADED") and "more memory" in results["output"], log

    (layout / "source" / "minutes").write_text("0.001")
    results, log = run_autograder(layout)
    assert results["output"].startswith("NOT GRADED") and "--minutes" in results["output"], log


def test_what_cannot_be_graded_is_not_called_a_fail(layout):
    shutil.copytree(SUBMISSION, layout / "submission")
    (layout / "submission" / "tests" / "test_more.py").write_text("import numpy_is_not_installed\n")
    results, log = run_autograder(layout)
    assert results["output"].startswith("NOT GRADED") and "numpy_is_not_installed" in results["output"], log

    shutil.rmtree(layout / "audit-env")
    assert "stopped before it had a result" in run_autograder(layout)[0]["output"]


@pytest.mark.parametrize(
    ("args", "message"), [("slotmerge", "--gradescope"), ("slotmerge --gradescope .", "Cannot write")]
)
def test_a_wrong_export_is_refused(capsys, args, message):
    assert main(["task", "export", *args.split()]) == 2
    assert message in capsys.readouterr().err
