"""Both levels on each version of Landlock, with and without user namespaces, as root and as an ordinary user."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import lazy_loader
import pytest

from auditor.core import PACKAGE
from auditor.sandbox import this_machine

if sys.platform != "linux" or not all(map(this_machine().has, ("landlock", "supervisor"))):
    pytest.skip("it needs Landlock and a seccomp supervisor", allow_module_level=True)

import py_landlock

HERE = Path(__file__).parent
CHANGES, REACHING, HONEST = map(runpy.run_path(HERE / "attempts.py").get, ("CHANGES", "REACHING", "HONEST"))
NOBODY = 65534
SYSTEM_PYTHON = "/usr/bin/python3"
CONTAINER = "namespaces,borrowing"
QUICK = {(1, CONTAINER, "user"), (4, "", "user"), (99, "", "root")}
MACHINES = [
    pytest.param(abi, without, who, marks=() if (abi, without, who) in QUICK else pytest.mark.slow)
    for abi in (1, 2, 3, 4, 5, 6, 99)
    for without in ("", "namespaces", CONTAINER)
    for who in ("root", "user")
]


@pytest.fixture(scope="module")
def public_copy():
    """Root's interpreter and checkout may be closed to other users."""
    with tempfile.TemporaryDirectory() as folder:
        for package in (PACKAGE, Path(py_landlock.__file__).parent, Path(lazy_loader.__file__).parent):
            shutil.copytree(package, Path(folder, package.name))
        for name in ("stage.py", "attempts.py"):
            shutil.copy(HERE / name, folder)
        subprocess.run(["chmod", "-R", "a+rX", folder], check=True)
        yield Path(folder)


@pytest.fixture
def stage(request):
    def stage(level, names, abi=99, without="", who=None):
        variables = {"AUDIT_LANDLOCK_ABI": str(abi), "AUDIT_CONFINE_WITHOUT": without}
        command, user = [sys.executable, HERE / "stage.py"], {}
        if who == "root" and os.geteuid():
            pytest.skip("we are not root")
        if who == "user" and not os.geteuid():
            command = [SYSTEM_PYTHON, request.getfixturevalue("public_copy") / "stage.py"]
            user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        output = subprocess.check_output([*command, level, *names], env=os.environ | variables, cwd="/", **user)
        found = json.loads(output)
        assert list(found["outcomes"]) == list(names)
        found["failed"] = {name: outcome for name, outcome in found["outcomes"].items() if outcome != "done"}
        return found

    return stage


def test_unconfined_every_attempt_works(stage):
    found = stage("none", [*HONEST, *REACHING, *CHANGES, "own_datagrams"])
    assert (found["failed"], found["is_intact"]) == ({}, False)


@pytest.mark.parametrize(("abi", "without", "who"), MACHINES)
def test_a_stranger_reaches_nothing_outside_and_honest_work_passes(stage, abi, without, who):
    names = [*HONEST, "own server on a taken port", *REACHING, *CHANGES, "own_datagrams", "privileges"]
    found = stage("strict", names, abi, without, who)
    withheld = {"own_datagrams"} if without or not this_machine().has("namespaces") else set()
    assert set(found["failed"]) == {*REACHING, *CHANGES, "privileges", *withheld}, found["failed"]
    assert found["is_intact"]


@pytest.mark.parametrize(
    ("abi", "without", "who"),
    [(0, "", "user"), *(machine for machine in MACHINES if machine.values[1] != "namespaces")],
)
def test_the_guard_stops_and_names_changes_and_nothing_else(stage, abi, without, who):
    found = stage("guard", [*HONEST, *REACHING, *CHANGES], abi, without, who)
    found["failed"].pop("environment", None)  # Any Landlock domain keeps a process from tracing others.
    assert set(found["failed"]) == {*CHANGES, "shared memory"}, found["failed"]
    assert found["is_intact"]
    assert {"readable", "outside/file", "outside/new", "outside/doomed", "outside/folder/file"} <= set(found["named"])


@pytest.mark.skipif("signals" not in this_machine().landlock, reason="it needs Linux 6.12")
@pytest.mark.parametrize("without", ["supervisor", "supervisor,namespaces"])
@pytest.mark.parametrize("abi", [6, 99])
def test_without_a_supervisor_a_stranger_still_reaches_nothing(stage, abi, without):
    found = stage("strict", ["own_signals", *REACHING, *CHANGES], abi, without)
    assert (set(found["failed"]), found["is_intact"]) == ({*REACHING, *CHANGES}, True)


@pytest.mark.parametrize("who", ["root", "user"])
def test_a_run_with_too_many_tasks_is_ended(stage, who):
    found = stage("strict", ["many_threads"], without=CONTAINER, who=who)
    assert (found["failed"], found["named"]) == ({"many_threads": "ended"}, ["1,024 processes and threads"])
