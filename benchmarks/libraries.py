"""The libraries that the benchmarks audit, and an environment to run their tests in. Both are fetched once."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import platformdirs

LIBRARIES = {"inflection": "0.6.1", "semver": "3.2.2", "cachetools": "8.0.5"}

_HOME = platformdirs.user_cache_path("audit-benchmarks")
_PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]


def fetch(name: str) -> Path:
    """The unpacked sdist. Copy it before running anything in it."""
    folder = _HOME / f"{name}-{LIBRARIES[name]}"
    if not folder.is_dir():
        with tempfile.TemporaryDirectory() as scratch:
            wanted = ["--no-deps", "--no-binary", name, "--dest", scratch, f"{name}=={LIBRARIES[name]}"]
            subprocess.run([sys.executable, *_PIP, "download", *wanted], check=True)
            with tarfile.open(next(Path(scratch).glob("*.tar.gz"))) as archive:
                archive.extractall(scratch, filter="data")
            _HOME.mkdir(parents=True, exist_ok=True)
            shutil.move(Path(scratch, folder.name), folder)
    return folder


def python() -> Path:
    """An interpreter with pytest, pytest-cov (which semver's settings need) and mutmut, and no other plugin."""
    environment = _HOME / f"python-{sys.version_info.major}.{sys.version_info.minor}"
    interpreter = environment / "bin" / "python"
    if not (environment / "bin" / "mutmut").exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([interpreter, *_PIP, "install", "pytest", "pytest-cov", "mutmut"], check=True)
    return interpreter
