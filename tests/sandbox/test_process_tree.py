"""Ending a tree of processes, and nothing else."""

import os
import subprocess
import sys
import time

import pytest

from auditor.sandbox import process_tree as module
from auditor.sandbox.process_tree import descendants, end_tree

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs a child subreaper")
SUBREAPER = "import ctypes, os, time; ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)\n"
CHAIN = """\
import subprocess, sys, time
code, depth = sys.argv[1], int(sys.argv[2])
if depth:
    print(subprocess.Popen([sys.executable, "-Sc", code, code, str(depth - 1)], start_new_session=True).pid, flush=True)
time.sleep(30)
"""


def start(code, *arguments):
    return subprocess.Popen([sys.executable, "-Sc", code, *arguments], stdout=subprocess.PIPE)


def end(process):
    """Every descendant holds the pipe, so it closes only when all have ended."""
    end_tree(process.pid)
    process.communicate(timeout=10)


@pytest.mark.parametrize("source", ["usual", "_parents_from_proc", "_parents_from_listing"])
def test_a_tree_across_sessions_ends_and_its_neighbour_lives(monkeypatch, source):
    if source != "usual":
        if sys.platform != "linux":
            pytest.skip("the usual way here is the listing")
        monkeypatch.setattr(module, "_CHILD_LISTS", "/proc/absent")
        monkeypatch.setattr(module, "_parents_from_proc", getattr(module, source))
    neighbour, top = start(CHAIN, CHAIN, "0"), start(CHAIN, CHAIN, "2")
    try:
        below = {int(top.stdout.readline()), int(top.stdout.readline())}
        found = set(descendants(top.pid))
        assert found >= below if sys.platform == "win32" else found == below  # Windows adds launchers.
        end(top)
        assert neighbour.poll() is None
    finally:
        end(neighbour)


@linux_only
def test_a_process_that_keeps_moving_is_caught():
    code = """if os.fork() == 0:
        deadline = time.time() + 15
        for hop in range(3000):
            if time.time() > deadline or os.fork():
                os._exit(0)
            os.setsid()
            if hop == 20:
                print(flush=True)
        print("outran", flush=True)
    \ntime.sleep(30)"""
    top = start(SUBREAPER + code)
    top.stdout.readline()
    end_tree(top.pid)
    assert top.communicate(timeout=10)[0] == b""


@linux_only
def test_children_of_a_busy_thread_end():
    code = """if True:
        import subprocess, threading
        def spawn():
            for count in range(300):
                subprocess.Popen(["sleep", "30"], start_new_session=True)
                if count == 5:
                    print(flush=True)
        threading.Thread(target=spawn).start()
        time.sleep(30)
    """
    top = start(SUBREAPER + code)
    top.stdout.readline()
    end(top)


def test_a_process_that_has_ended_is_no_error():
    top = start("")
    top.stdout.read()
    time.sleep(0.01)
    end(top)
    assert descendants(top.pid) == []


def test_we_never_end_ourselves(monkeypatch):
    monkeypatch.setattr(module, "_send", lambda *_: pytest.fail("it sent a signal"))
    with pytest.raises(ValueError, match="not a process that we started"):
        end_tree(os.getpid())
