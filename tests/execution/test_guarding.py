"""No default lets a test or a mutant change a file outside its copy, and none is blamed for being stopped."""

import os
import sys
import venv

import pytest
from sample_trees import CODE, suite_importing, write_tree

import auditor
from auditor.core import CannotAudit, InputError
from auditor.sandbox import this_machine

NO_KERNEL = "landlock,supervisor,seatbelt"
EITHER_GUARD = pytest.mark.parametrize("without", ["", pytest.param(NO_KERNEL, marks=pytest.mark.slow)])
CLEANER = """\
import contextlib, os


def clean(path, is_ours):
    if is_ours:
        {}
"""


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/thesis").write_text("years of work")
    return tmp_path / "outside"


def project_with(tmp_path, test, imports="os"):
    suite = f"{suite_importing('lib')}\n\ndef test_more():\n    import {imports}\n    {test}\n"
    return write_tree(tmp_path / "work", {"lib.py": CODE, "test_lib.py": suite})


def deleting_mutants(result):
    found = [mutant for mutant in result.mutants if mutant.replacement in ("not is_ours", "True")]
    assert found
    return found


@pytest.mark.parametrize(
    ("without", "check", "truth"),
    [
        ("", "True", "survived"),
        ("", "os.path.exists(PATH)", "killed"),
        (NO_KERNEL, "True", "error"),
        *(pytest.param(means, "True", "error", marks=pytest.mark.slow) for means in ("namespaces", "supervisor")),
    ],
)
def test_a_mutant_of_clean_up_code_deletes_nothing_and_is_not_judged_by_the_guard(
    tmp_path, outside, monkeypatch, without, check, truth
):
    monkeypatch.setenv("AUDIT_CONFINE_WITHOUT", without)
    suite = f"import os, lib\nPATH = {str(outside / 'thesis')!r}\n\n"
    suite += f"def test_keeps():\n    assert lib.clean(PATH, False) is None and {check}\n"
    # A refusal must neither fail the test that would pass, nor pass the one that would fail.
    code = CLEANER.format(
        "with contextlib.suppress(OSError): os.remove(path)" if truth == "killed" else "os.remove(path)"
    )
    result = auditor.audit(write_tree(tmp_path / "work", {"lib.py": code, "test_lib.py": suite}))
    assert (outside / "thesis").read_text() == "years of work"
    for mutant in deleting_mutants(result):
        if this_machine().has("namespaces") and this_machine().has("supervisor"):
            assert mutant.status == truth
        else:
            assert mutant.status == "error" and str(outside / "thesis") in mutant.reason


@EITHER_GUARD
@pytest.mark.parametrize(
    "action",
    [
        "open(PATH, 'w').close()",
        "os.chmod(PATH, 0o600)",
        "subprocess.run([sys.executable, '-c', f'open({PATH!r}, \"w\")'], check=True)",
    ],
)
def test_a_test_that_must_write_elsewhere_is_told_how_to_allow_it(tmp_path, outside, monkeypatch, without, action):
    monkeypatch.setenv("AUDIT_CONFINE_WITHOUT", without)
    before = (outside / "thesis").stat()
    project = project_with(tmp_path, f"PATH = {str(outside / 'thesis')!r}; {action}", "os, subprocess, sys")
    with pytest.raises(CannotAudit) as raised:
        auditor.audit(project)
    assert f"test_more fails after it was kept from changing {outside / 'thesis'}" in raised.value.cause
    assert f"--allow-write {outside};" in raised.value.remedy
    assert (outside / "thesis").stat().st_ctime_ns == before.st_ctime_ns


@EITHER_GUARD
def test_the_user_can_allow_a_folder(tmp_path, outside, monkeypatch, without):
    monkeypatch.setenv("AUDIT_CONFINE_WITHOUT", without)
    result = auditor.audit(project_with(tmp_path, f"assert open({str(outside / 'new')!r}, 'w')"), allow_write=outside)
    assert (result.verdict, result.tests.passed, (outside / "new").exists()) == ("pass", 2, True)


def test_the_tree_cannot_allow_a_folder(tmp_path, outside):
    project = project_with(tmp_path, "pass")
    (project / "pyproject.toml").write_text(f"[tool.audit]\nallow-write = [{str(outside)!r}]\n")
    with pytest.raises(InputError, match="unknown key"):
        auditor.audit(project)


def test_a_change_that_the_tests_do_without_is_a_notice(tmp_path, outside):
    test = f"with contextlib.suppress(OSError):\n        open({str(outside / 'log')!r}, 'a')\n    assert lib.double(1)"
    result = auditor.audit(project_with(tmp_path, test, "contextlib"))
    assert any(f"kept from changing {outside / 'log'}" in notice for notice in result.notices)
    assert "killed" in {mutant.status for mutant in result.mutants} - {"error"}


@EITHER_GUARD
def test_ordinary_suites_pass(tmp_path, outside, monkeypatch, without):
    monkeypatch.setenv("AUDIT_CONFINE_WITHOUT", without)
    monkeypatch.setenv("XDG_CACHE_HOME", str(outside))
    lines = [
        f"assert open({str(outside / 'thesis')!r}).read()",
        f"os.makedirs({str(outside)!r}, exist_ok=True)",
        "os.mkdir(os.path.join(os.environ['XDG_CACHE_HOME'], uuid.uuid4().hex))",
        "os.removedirs(tempfile.mkdtemp())",
        "shutil.rmtree(shutil.copytree('.', os.path.join(tempfile.mkdtemp(), 'copy')))",
        "sqlite3.connect(':memory:').execute('create table t (x)')",
        "print(multiprocessing.Lock(), file=open(os.devnull, 'w'))",
    ]
    imports = "multiprocessing, os, shutil, sqlite3, tempfile, uuid"
    result = auditor.audit(project_with(tmp_path, "\n    ".join(lines), imports))
    assert (result.tests.passed, result.notices, os.listdir(outside)) == (2, [], ["thesis"])


@pytest.mark.slow
@pytest.mark.skipif(not this_machine().guards_in_the_kernel, reason="a script is out of the interpreter's reach")
def test_the_projects_own_interpreter_is_guarded_from_its_first_start(tmp_path, outside):
    project = write_tree(tmp_path / "work", {"lib.py": CODE, "test_lib.py": suite_importing("lib").replace("== 4", "")})
    venv.create(project / ".venv")
    (python := project / ".venv/bin/python").unlink()
    python.write_text(f'#!/bin/sh\n(rm {outside}/thesis) 2>/dev/null\nexec {sys.executable} "$@"\n')
    python.chmod(0o755)
    assert auditor.audit(project, explain=True).setup.python == str(python)
    assert (outside / "thesis").exists()


@pytest.mark.slow
def test_a_test_that_reads_the_users_cache_is_told_how_to_get_it(tmp_path, outside, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(outside))
    project = project_with(tmp_path, "assert open(os.environ['XDG_CACHE_HOME'] + '/thesis').read()")
    with pytest.raises(CannotAudit, match=f"needs {outside / 'thesis'}"):
        auditor.audit(project)
    assert auditor.audit(project, allow_write=outside).tests.passed == 2


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", [False, True])
def test_signals_git_and_listing_processes_disturb_no_test(tmp_path, sandbox):
    lines = [
        "os.chdir(tempfile.mkdtemp())",
        "subprocess.run('git init -q; for i in 1 2 3 4 5 6; do echo a | cat | cat > f; done', shell=True, check=True)",
        "assert psutil.Process().children() == []",
        "signal.signal(signal.SIGALRM, lambda *_: None); signal.setitimer(signal.ITIMER_REAL, 0.0003, 0.0003)",
        "[(os.mkdir('a'), os.chmod('a', 0o700), os.rmdir('a')) for _ in range(300)]",
        "signal.setitimer(signal.ITIMER_REAL, 0); assert lib.double(1) == 2",
    ]
    project = project_with(tmp_path, "\n    ".join(lines), "os, psutil, signal, subprocess, tempfile")
    result = auditor.audit(project, sandbox=sandbox)
    assert (result.verdict, result.tests.passed) == ("pass", 2), result.findings
    assert "flaky-test" not in {finding.code for finding in result.findings}


def test_too_low_a_timeout_is_named(tmp_path):
    project = project_with(tmp_path, "time.sleep(5)", "time")
    (project / "pyproject.toml").write_text("[tool.audit]\ntimeout = 0.3\n")
    with pytest.raises(InputError, match=r"within `timeout`, which \[tool.audit\] sets to 0.3 s"):
        auditor.audit(project)
