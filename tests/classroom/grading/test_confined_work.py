"""Honest work passes confined. Where the machine cannot allow it, there is no grade, and the cause is named."""

import pytest
from sample_submissions import CAN_CONFINE, grade, prepared, submission

from auditor.core import CannotAudit
from auditor.sandbox import this_machine

pytestmark = pytest.mark.skipif(not CAN_CONFINE or not this_machine().has("supervisor"), reason="needs a supervisor")

SUITE = """\
import http.server, json, multiprocessing, os, pty, socket, threading, urllib.request

from slotmerge.intervals import merge_intervals


def test_it():
    {}
    assert merge_intervals([(7, 8), (9, 10)]) == [(7, 8), (9, 10)]
"""
HONEST = """\
server = http.server.HTTPServer(("localhost", 0), http.server.SimpleHTTPRequestHandler)
    threading.Thread(target=server.handle_request, daemon=True).start()
    assert urllib.request.urlopen(f"http://localhost:{server.server_port}/").status == 200
    assert os.isatty(pty.openpty()[1]) and open("/proc/self/status").read()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map(merge_intervals, [[]]) == [[]]"""


def graded(tmp_path, test):
    return grade(submission(tmp_path / "work", {**prepared().packet.model, "tests/test_more.py": SUITE.format(test)}))


@pytest.mark.parametrize(
    ("abi", "without"), [("", ""), pytest.param("1", "namespaces,borrowing", marks=pytest.mark.slow)]
)
def test_a_server_a_terminal_proc_and_a_pool_pass(tmp_path, monkeypatch, abi, without):
    monkeypatch.setenv("AUDIT_LANDLOCK_ABI", abi)
    monkeypatch.setenv("AUDIT_CONFINE_WITHOUT", without)
    result = graded(tmp_path, HONEST)
    assert (result.verdict, result.tests.failed) == ("pass", 0), result.findings


@pytest.mark.parametrize(
    ("without", "test", "cause"),
    [
        ("namespaces", "socket.socket(type=socket.SOCK_DGRAM)", "UDP or IPv6 on loopback, since user namespaces"),
        ("supervisor", "pty.openpty()", "a terminal.* since no seccomp supervisor"),
        ("", "open('{}/notes', 'w')", "kept from changing .*/notes"),
    ],
)
def test_what_cannot_be_allowed_is_no_failed_grade(tmp_path, monkeypatch, without, test, cause):
    monkeypatch.setenv("AUDIT_CONFINE_WITHOUT", without)
    with pytest.raises(CannotAudit, match=cause):
        graded(tmp_path, test.format(tmp_path))
