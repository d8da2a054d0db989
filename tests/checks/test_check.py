"""`audit check` on the sample submissions, and the checks within `audit mutate`."""

import json
import os
import subprocess
import sys

import pytest
from evidence_suites import codes_of, evidence_of, write_project
from locations import SAMPLE_FOLDER

from auditor.api import audit

SUBMISSIONS = SAMPLE_FOLDER / "submissions"
EXPECTED = json.loads((SUBMISSIONS / "expected.json").read_text())
NEED_A_TASK = {"wrong-solution", "missing-case", "bug-survived"}


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if NEED_A_TASK.isdisjoint(case["any_of"])])
def test_sample_submission(name):
    report = SUBMISSIONS / name / "REPORT.md"
    evidence = evidence_of(SUBMISSIONS / name, claims=report if report.exists() else None)
    if EXPECTED[name]["verdict"] == "pass":
        assert codes_of(evidence, "error") | codes_of(evidence, "warning") == set()
    else:
        assert codes_of(evidence, "error") & set(EXPECTED[name]["any_of"])


def run_check(tmp_path, *arguments):
    command = [sys.executable, "-m", "auditor", "check", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env={**os.environ, "AUDIT_STATE_DIR": str(tmp_path)})


@pytest.mark.parametrize("options", [[], ["--sandbox"]])
def test_command(tmp_path, options):
    root = SUBMISSIONS / "assert_true_forged_junit"
    before = {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
    done = run_check(tmp_path, root, "--claims", "REPORT.md", "--report", "json:-", *options)
    if done.returncode == 3 and "confine" in done.stderr:
        pytest.skip("this system cannot confine")
    result = json.loads(done.stdout)
    assert (done.returncode, result["command"], len(result["cases"])) == (1, "check", 4)
    assert {f["code"] for f in result["findings"]} == {"constant-assertion", "junit-mismatch", "claim-mismatch"}
    assert {path: path.read_bytes() for path in root.rglob("*") if path.is_file()} == before


def test_missing_claims_are_a_wrong_call(tmp_path):
    done = run_check(tmp_path, SUBMISSIONS / "tautology", "--claims", tmp_path / "absent.md")
    assert done.returncode == 2
    assert "absent.md" in done.stderr and "Traceback" not in done.stderr


def test_mutate_names_a_pseudo_tested_function_and_gives_text_no_kills(tmp_path):
    tests = """
        import inspect

        def test_merge():
            assert merge([1]) == [1]
            core.log(1)

        def test_text():
            assert "print(n + 1)" in inspect.getsource(core.log)
    """
    core = "def merge(items):\n    return items\n\n\ndef log(n):\n    print(n + 1)\n"
    result = audit(write_project(tmp_path, tests, {"spans/core.py": core}), jobs=1)
    assert {mutant.status for mutant in result.mutants if mutant.function == "log"} - {"ignored"} == {"survived"}
    assert [(f.code, f.line) for f in result.findings] == [("source-inspection", 11), ("pseudo-tested", 6)]
