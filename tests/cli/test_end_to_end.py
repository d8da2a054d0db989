"""The real audit of the bundled example, from the command line and from Python."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from locations import REPOSITORY

import auditor
from auditor.core.resources import data_folder

EXAMPLE = REPOSITORY / "examples/shipping"


def snapshot(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


def run(*args):
    return subprocess.run([sys.executable, "-m", "auditor", *args], capture_output=True, encoding="utf-8")


def test_the_example_has_full_coverage_and_weak_tests(tmp_path, monkeypatch):
    monkeypatch.setenv("AUDIT_STATE_DIR", str(tmp_path / "state"))
    project = shutil.copytree(EXAMPLE, tmp_path / "shipping")
    before = snapshot(project)

    done = run("mutate", str(project), "-v", "--fail-under", "90", "--report", "json:-")

    assert done.returncode == 1, done.stderr
    assert snapshot(project) == before
    report = json.loads(done.stdout)
    jsonschema.validate(report, json.loads((data_folder("reports") / "result.schema.json").read_bytes()))
    assert (report["verdict"], report["coverage"]) == ("fail", {"line": 100, "branch": 100})
    survivor = next(mutant for mutant in report["mutants"] if mutant["replacement"] == "order_total > FREE_FROM")
    assert (survivor["status"], survivor["route"]) == ("survived", "infection")
    assert f"{survivor['id']} shipping.py:{survivor['line']} survived by infection: its lines are run" in done.stderr
    assert "+     if order_total > FREE_FROM and not express:" in run("show", survivor["id"]).stdout


def test_the_python_call_is_silent(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("AUDIT_STATE_DIR", str(tmp_path / "state"))
    result = auditor.audit(EXAMPLE, source=Path("shipping.py"), jobs=2, pytest_args="-k 'kilo or weight'")
    assert (result.verdict, result.tests.passed) == ("pass", 2)
    assert {"killed", "no-coverage"} <= {mutant.status for mutant in result.mutants}
    assert capfd.readouterr() == ("", "")
    assert not (tmp_path / "state").exists()


def test_the_python_call_raises_a_cause_and_a_remedy(tmp_path):
    with pytest.raises(auditor.AuditError) as caught:
        auditor.audit(tmp_path / "gone")
    assert "no such folder" in caught.value.cause and "pytest" in caught.value.remedy
