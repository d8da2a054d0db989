"""A fork of a host is confined as a new interpreter is."""

import os
import signal
import socket
import sys
from pathlib import Path

import pytest

from auditor.sandbox import Room, Sandbox, host_for, hosting, unavailable

if reason := unavailable():
    pytest.skip(reason, allow_module_level=True)

PROGRAM = """\
import os, socket

LOADS = []

def load_ahead():
    LOADS.append(1)

def start(code):
    try:
        print(eval(code), flush=True)
    except OSError:
        print("stopped", flush=True)
    os._exit(0)

def is_open(fd):
    try:
        return bool(os.fstat(fd))
    except OSError:
        return False
"""


@pytest.fixture(params=["", "namespaces"], ids=["own-network", "no-namespaces"])
def ask(request, tmp_path, monkeypatch):
    """What an expression comes to in a confined fork, which may write to a folder of its own."""
    monkeypatch.setenv("AUDIT_CONFINE_WITHOUT", request.param)
    box, program = Sandbox(Path(sys.executable)), tmp_path / "program.py"
    program.write_text(PROGRAM)

    def ask(code, name="first"):
        (scratch := tmp_path / name).mkdir(exist_ok=True)
        environment = box.environment(scratch)
        host = host_for(sys.executable, str(program), environment)
        with (tmp_path / "output").open("w+") as output:
            keeper = box.fork(host, [code], Room(scratch, [scratch]), environment, stdout=output)
            keeper.wait()
            keeper.stdin.close()
        return (tmp_path / "output").read_text().strip()

    with hosting():
        yield ask


def test_a_fork_cannot_read_what_an_earlier_one_wrote(ask, tmp_path):
    reading = f"open({str(tmp_path / 'first' / 'own')!r}).read()"
    assert ask("open('own', 'w').write('text')") == "4"
    assert ask(reading) == "text"
    assert ask(reading, "second") == "stopped"


def test_a_fork_has_no_network_and_cannot_signal_its_keeper(ask):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert ask(f"socket.socket().connect({server.getsockname()})") == "stopped"
    assert ask("os.kill(os.getppid(), 0)") == "stopped"


def test_a_fork_holds_none_of_the_hosts_files(ask):
    assert ask("[fd for fd in range(256) if is_open(fd)]") == "[0, 1, 2]"


def test_a_fork_cannot_change_the_mode_of_its_interpreter(ask):
    assert ask("os.chmod('/proc/self/exe', os.stat('/proc/self/exe').st_mode)") == "stopped"


def test_the_program_is_loaded_once_and_forks_share_nothing(ask, tmp_path):
    assert ask("LOADS.append(2) or LOADS") == "[1, 2]"
    assert ask("LOADS, os.environ['HOME']", "second") == str(([1], str(tmp_path / "second")))


def test_a_host_that_has_died_is_replaced(ask, tmp_path):
    assert ask("1") == "1"
    environment = Sandbox(Path(sys.executable)).environment(tmp_path)
    host = host_for(sys.executable, str(tmp_path / "program.py"), environment)._process
    os.kill(host.pid, signal.SIGKILL)
    host.wait()
    assert ask("2") == "2"


def test_there_is_no_host_unless_one_is_asked_for():
    assert host_for(sys.executable, "program.py", {}) is None
