import sys

import pytest

from auditor.cli.main import main

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the means are those of Linux")


@pytest.mark.parametrize(
    ("without", "said"),
    [
        ("namespaces", ["grade, batch yes", "UDP or IPv6 on loopback cannot be graded", "User namespaces no: "]),
        ("landlock,supervisor", ["guard in the interpreter", "grade, batch no. Confinement needs Landlock", "docker"]),
    ],
)
def test_it_says_what_works_and_why_the_rest_does_not(monkeypatch, capsys, without, said):
    monkeypatch.setenv("AUDIT_CONFINE_WITHOUT", without)
    assert main(["doctor"]) == 0
    output = " ".join(capsys.readouterr().out.split())
    assert [words for words in said if words not in output] == []


def test_a_meaningless_cap_is_refused(monkeypatch, capsys):
    monkeypatch.setenv("AUDIT_LANDLOCK_ABI", "old")
    assert main(["doctor"]) == 2
    assert "AUDIT_LANDLOCK_ABI" in capsys.readouterr().err
