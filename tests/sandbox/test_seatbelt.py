"""What can be checked of Seatbelt on any system: the command, and that the probe believes only what it sees."""

import re
from pathlib import Path

import pytest

from auditor.sandbox import seatbelt

AWKWARD = Path('/tmp/a") (allow default) ; \\')


@pytest.mark.parametrize("readable", [None, [Path("/opt/python")]])
def test_paths_are_parameters_and_never_part_of_the_profile(readable):
    _, _, profile, *parameters, end = seatbelt.command([AWKWARD], readable, [Path("/packets")])
    assert str(AWKWARD) not in profile and f"-DP0={AWKWARD}" in parameters and end == "--"
    assert set(re.findall(r'param "(\w+)"', profile)) == {word[2:].partition("=")[0] for word in parameters}
    assert all(rule.count("(") == rule.count(")") for rule in profile.splitlines())
    assert ("(deny default)" in profile) == (readable is not None)


@pytest.mark.parametrize(
    ("script", "trouble"),
    [
        ('while [ "$1" != -- ]; do shift; done; shift; exec "$@"', "it lets through what it should stop"),
        ("echo unbound variable >&2; exit 65", "unbound variable"),
    ],
)
def test_a_seatbelt_that_does_not_hold_is_not_relied_on(tmp_path, monkeypatch, script, trouble):
    (program := tmp_path / "sandbox-exec").write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    monkeypatch.setattr(seatbelt, "PROGRAM", str(program))
    assert [seatbelt.trouble(is_strict=level) for level in (False, True)] == [trouble] * 2
