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

from auditor.classroom.packets.load import load_packet
from auditor.classroom.packets.shelf import find_packet
from auditor.cli.main import main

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
    assert main(["task", "export", "slotmerge", "--gradescope", str(path)]) == 0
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
