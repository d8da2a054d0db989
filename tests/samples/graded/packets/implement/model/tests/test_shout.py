import subprocess
import sys

from shout import loud


def test_loud():
    assert loud("hey") == "HEY"


def test_command():
    assert subprocess.check_output([sys.executable, "-m", "shout", "oh", "no"], text=True) == "OH NO\n"
