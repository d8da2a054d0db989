"""The command as a process: its imports, signals, pipes and terminals."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from locations import SUPPORT

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and pseudo-terminals")

# The real command line, around an audit that goes on when it gets a line, and cleans up when it gets another.
DRIVER = """
import signal, sys
from sample_results import mutant, result_of
from auditor import api
from auditor.cli.main import main

def audit(path, options, observer):
    result = result_of(mutant("1", file="gr\\xf6\\xdfe.py"), verdict="fail")
    observer.stage("Starting")
    observer.chosen(result.setup)
    observer.stage("Judging [red]")
    observer.advance(3, 4)
    try:
        print("working", file=sys.stderr, flush=True)
        sys.stdin.readline()
        return result
    finally:
        print("cleaning", file=sys.stderr, flush=True)
        sys.stdin.readline()
        print("clean", file=sys.stderr, flush=True)

for number in (signal.SIGINT, signal.SIGHUP):
    signal.signal(number, signal.SIG_DFL)  # whatever started the tests may ignore these
api.discover_and_audit = audit
sys.exit(main(["mutate", ".", *sys.argv[1:]]))
"""


@pytest.fixture
def start(tmp_path):
    def start_driver(*args, env=None, **streams):
        own = {"PYTHONPATH": str(SUPPORT), "AUDIT_STATE_DIR": str(tmp_path)}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
        return subprocess.Popen([sys.executable, "-c", DRIVER, *args], env=os.environ | own | (env or {}), **streams)

    return start_driver


def wait_for(process, line):
    assert line in iter(process.stderr.readline, b"")


@pytest.mark.parametrize(
    ("args", "unwanted"),
    [
        (["--help"], {"click", "msgspec", "rich"}),
        (["--version"], {"click", "msgspec", "rich"}),
        (["mutate", "no such folder"], {"rich", "libcst", "pytest", "coverage", "platformdirs"}),
    ],
)
def test_start_up_imports_only_what_it_needs(args, unwanted):
    script = f"import sys; from auditor.cli.main import main; main({args}); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "auditor.cli.main" in modules
    assert unwanted.isdisjoint(modules)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_interrupts_and_a_second_spares_the_clean_up(start, name):
    with start() as process:
        wait_for(process, b"working\n")
        process.send_signal(getattr(signal, name))
        wait_for(process, b"cleaning\n")
        process.send_signal(getattr(signal, name))
        out, err = process.communicate(timeout=30)
    assert (process.returncode, out, err) == (130, b"", b"clean\nInterrupted.\n")


@pytest.mark.parametrize("args", [(), ("--report", "json:-")])
def test_a_reader_that_leaves_changes_nothing(start, args):
    reader, writer = os.pipe()
    os.close(reader)
    with start(*args, stdout=writer) as process:
        os.close(writer)
        _, err = process.communicate(timeout=30)
    assert process.returncode == 1
    assert b"Error" not in err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_report_lost_to_a_full_disk_is_an_error(start):
    with open("/dev/full", "wb") as full, start("--report", "json:-", stdout=full) as process:
        _, err = process.communicate(timeout=30)
    assert process.returncode == 3
    assert b"Cannot write to standard output" in err and b"Traceback" not in err


def test_an_ascii_stream_gets_escapes(start):
    with start(env={"PYTHONIOENCODING": "ascii"}) as process:
        out, _ = process.communicate(timeout=30)
    assert rb"gr\xf6\xdfe.py" in out


def test_a_terminal_gets_a_bar_and_its_cursor_back(start):
    ours, theirs = os.openpty()
    shown = b""
    with start(stdin=subprocess.DEVNULL, stdout=theirs, stderr=theirs, env={"TERM": "xterm", "COLUMNS": "80"}):
        os.close(theirs)
        with suppress(OSError):  # Linux's way to say that the other end has closed
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    assert b"Judging [red]" in shown and b"3/4" in shown and b"Summary" in shown
    assert shown.rfind(b"\x1b[?25h") > shown.rfind(b"\x1b[?25l")
