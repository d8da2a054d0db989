"""Follows docs/tutorial.md: saves its files, runs its commands, and looks for its output."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest
from locations import REPOSITORY

STEP = re.compile(r"(?:`(?P<file>[\w/.]+)`:\n\n```python|```console)\n(?P<text>.*?)```", re.DOTALL)


def words(text):
    return " ".join(text.split())


@pytest.mark.slow
def test_the_tutorial_does_what_it_says(tmp_path):
    shutil.copytree(REPOSITORY / "examples/shipping", tmp_path / "examples/shipping")
    folder, scores = tmp_path, []
    for step in STEP.finditer((REPOSITORY / "docs/tutorial.md").read_text(encoding="utf-8")):
        if step["file"]:
            (folder / step["file"]).write_text(step["text"], encoding="utf-8")
            continue
        for command, *promised in map(str.splitlines, re.split(r"(?m)^\$ ", step["text"])[1:]):
            program, *arguments = shlex.split(command)
            if program == "cd":
                folder /= arguments[0]
                continue
            start = [sys.executable, "-m", "auditor"] if program == "audit" else [program]
            done = subprocess.run([*start, *arguments], cwd=folder, capture_output=True, encoding="utf-8")
            assert done.returncode == 0, done.stdout + done.stderr
            for line in promised:
                assert words(line) in words(done.stdout)
            scores += map(float, re.findall(r"(?m)^Score +([\d.]+)%", done.stdout))
    assert scores[0] < 70 and scores[-1] == 100
