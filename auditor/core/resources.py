"""The data folders: below the package in a wheel, beside it in a checkout."""

from pathlib import Path
from typing import Literal

PACKAGE = Path(__file__).resolve().parents[1]


def data_folder(name: Literal["mutants", "reports", "tasks"]) -> Path:
    installed = PACKAGE / "data" / name
    return installed if installed.is_dir() else PACKAGE.parent / name
