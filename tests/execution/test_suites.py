"""Whole audits of suites that are red, broken, untidy or oddly configured."""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from sample_trees import CODE, suite_importing, write_tree

import auditor
from auditor.core.errors import CannotAudit, InputError

SUITE = suite_importing("lib")


@pytest.fixture
def audit(tmp_path):
    def audit(files, **options):
        return auditor.audit(write_tree(tmp_path / "work", {"lib.py": CODE, "test_lib.py": SUITE, **files}), **options)

    return audit


def errors(result):
    return [(finding.code, finding.test or finding.file) for finding in result.findings if finding.severity == "error"]


@pytest.mark.parametrize("engine", ["fast", "plain"])
def test_a_red_test_is_named_and_earns_no_kill(audit, engine):
    tests = "import lib\ndef test_red(): assert lib.double(2) == 5\ndef test_weak(): assert lib.double(2) != 'x'\n"

    result = audit({"test_lib.py": tests}, engine=engine)

    assert errors(result) == [("failing-tests", "test_lib.py::test_red")]
    assert (result.tests.passed, result.tests.failed, result.score) == (1, 1, 0)


def test_the_tests_after_one_that_ends_pytest_still_count(audit):
    result = audit({"test_a.py": "import os\ndef test_crash(): os._exit(7)\n"})

    assert errors(result) == [("failing-tests", "test_a.py::test_crash")]
    assert result.score > 50


def test_a_file_that_cannot_be_collected_leaves_the_others_to_judge(audit):
    result = audit({"test_a.py": "def test(:\n"})

    assert errors(result) == [("collection-error", "test_a.py")]
    assert result.score > 50


def test_without_tests_nothing_is_reached(audit):
    result = audit({"test_lib.py": ""})

    assert [code for code, _ in errors(result)] == ["no-tests"]
    assert {mutant.status for mutant in result.mutants} == {"no-coverage"}


def test_an_unparsable_file_is_named_and_the_rest_is_audited(audit):
    result = audit({"other.py": "def f(:\n"})

    assert [(finding.file, finding.line) for finding in result.findings if finding.code == "unparsable-file"] == [
        ("other.py", 1)
    ]
    assert {mutant.file for mutant in result.mutants} == {"lib.py"}


@pytest.mark.parametrize(
    ("files", "error", "words"),
    [
        ({"lib.py": "def f(:\n"}, InputError, "lib.py, line 1"),
        ({"lib.py": "import not_installed_anywhere\n" + CODE}, CannotAudit, "lib.py imports not_installed_anywhere"),
        ({"conftest.py": "import not_installed_anywhere\n"}, CannotAudit, "imports not_installed_anywhere"),
        ({"pytest.ini": "[pytest]\naddopts = --html=x\n"}, CannotAudit, "pytest-html is missing"),
        ({"pytest.ini": "[pytest]\nminversion = 99\n"}, InputError, "minversion"),
    ],
)
def test_a_broken_environment_is_an_error_with_a_remedy(audit, files, error, words):
    with pytest.raises(error, match=words) as raised:
        audit(files)

    assert raised.value.remedy
    assert "audit-" not in raised.value.cause.replace(sys.executable, "")


def test_an_interpreter_without_pytest_is_named(audit, tmp_path):
    venv.create(tmp_path / "work" / ".venv", symlinks=os.name != "nt")

    with pytest.raises(CannotAudit, match=r"the project's \.venv\) has no pytest"):
        audit({})


@pytest.mark.parametrize(
    "addopts", ["--cov=lib --cov=unused --cov-fail-under=100", "-n 2", "-p randomly --ff -x", "--pdb"]
)
def test_settings_that_measure_distribute_or_shuffle_change_no_verdict(audit, addopts):
    result = audit({"pytest.ini": f"[pytest]\naddopts = {addopts}\n", "unused.py": CODE})

    assert result.verdict == "pass"
    assert {mutant.status for mutant in result.mutants if mutant.operator == "empty-body"} == {"killed", "no-coverage"}


def test_an_editable_install_leads_to_the_copy(audit, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "work" / "code"))

    result = audit({"code/other.py": CODE, "test_lib.py": suite_importing("other")}, source=["code"])

    assert result.score > 50


def snapshot(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


def test_the_audited_tree_is_unchanged_whatever_the_tests_write(tmp_path):
    untidy = (
        "import os\ndef test_z():\n    open('new', 'x').close(); open('link/data', 'w').close(); os.mkdir('../up')\n"
    )
    root = write_tree(tmp_path / "work", {"lib.py": CODE, "test_lib.py": SUITE, "test_a.py": untidy, "d/data": "kept"})
    (root / "link").symlink_to(root / "d")
    before = snapshot(tmp_path)

    result = auditor.audit(root)

    assert snapshot(tmp_path) == before
    assert {killer for mutant in result.mutants for killer in mutant.killed_by} == {"test_lib.py::test_it"}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("engine", ["fast", "plain"])
def test_ctrl_c_leaves_no_process_and_no_scratch_file(tmp_path, engine):
    os.mkfifo(pipe := tmp_path / "pipe")
    waits = f"""\
import os, subprocess, sys, time
def test_waits():
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"], start_new_session=True)
    open({str(pipe)!r}, "w").write(f"{{os.getpid()}} {{child.pid}}")
    time.sleep(99)
"""
    root = write_tree(tmp_path / "work", {"lib.py": CODE, "test_lib.py": waits})
    (scratch := tmp_path / "scratch").mkdir()
    command = [sys.executable, "-m", "auditor", "mutate", root, "--engine", engine, "--jobs", "1"]
    command += ["--allow-write", pipe]
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job begins with it ignored.
    process = subprocess.Popen(command, env={**os.environ, "TMPDIR": str(scratch)}, stderr=subprocess.PIPE)
    signal.signal(signal.SIGINT, inherited)
    with process:
        pids = pipe.read_text().split()
        process.send_signal(signal.SIGINT)
        said = process.communicate()[1]

    assert (process.returncode, b"Traceback" in said) == (130, False)
    assert list(scratch.iterdir()) == []
    assert [pid for pid in pids if is_running(pid)] == []


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] not in "ZX"
    except OSError:
        return False
