"""Virtual environments with other packages or another Python than ours, built with pip."""

import glob
import os
import shutil
import subprocess
import sys

from locations import REPOSITORY
from outside_tools import lacking


def python_3_10():
    patterns = (
        str(REPOSITORY / ".tools/python3.10/bin/python"),
        os.path.expanduser("~/.pyenv/versions/3.10*/bin/python"),
    )
    for python in filter(
        None, [*(path for pattern in patterns for path in glob.glob(pattern)), shutil.which("python3.10")]
    ):
        if subprocess.run([python, "-c", ""], capture_output=True).returncode == 0:
            return python
    return lacking("needs python3.10 on PATH")


def environment(folder, *requirements, python=sys.executable):
    subprocess.run([python, "-m", "venv", "--without-pip", folder], check=True)
    made = str(folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
    install = ["install", "--quiet", "--no-compile", "--disable-pip-version-check", *requirements]
    subprocess.run([sys.executable, "-m", "pip", "--python", made, *install], check=True)
    return made
