"""Completion, through the shells themselves."""

import os
import subprocess
import sys

import outside_tools
import pytest
from sample_results import typical_result

from auditor.cli.main import main
from auditor.results.store import remember

# What each shell does when Tab is pressed after `audit mutate . --sh`. zsh's own functions work only in its editor.
SESSIONS = {
    "bash": 'eval "$(audit completion bash)"; COMP_WORDS=(audit mutate . --sh) COMP_CWORD=3; '
    '_audit_completion audit; echo "${COMPREPLY[@]}"',
    "zsh": 'compdef() { :; }; _describe() { print -l -- ${(P)3}; }; eval "$(audit completion zsh)"; '
    "words=(audit mutate . --sh) CURRENT=4; _audit_completion",
    "fish": "audit completion fish | source; complete --do-complete 'audit mutate . --sh'",
}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems bring a bash that is too old")
@pytest.mark.parametrize("shell", SESSIONS)
def test_a_shell_completes_an_option(shell, tmp_path):
    env = {"PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]), "HOME": str(tmp_path)}
    done = subprocess.run(
        [outside_tools.program(shell), "-c", SESSIONS[shell]], env=env, capture_output=True, text=True
    )
    assert done.stdout.startswith("--shard") and done.stderr == ""


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("audit re", ["plain,report"]),
        ("audit mutate ex", ["file,ex"]),
        ("audit mutate . --engine p", ["plain,plain"]),
        ("audit mutate . --report bad --report ht", ["plain,html:audit.html"]),
        ("audit report a.json --baseline o", ["file,o"]),
        ("audit task start slotm", ["plain,slotmerge"]),
        ("audit show a", ["plain,aa110000"]),
        ("audit nonsense x", []),
    ],
)
def test_suggestions(line, expected):
    remember(typical_result())
    words = {"_AUDIT_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    done = subprocess.run([sys.executable, "-m", "auditor"], env=os.environ | words, capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (expected, "")


def test_an_unknown_shell_is_refused(capsys):
    assert main(["completion", "csh"]) == 2
    assert "bash" in capsys.readouterr().err
