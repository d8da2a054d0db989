"""Keeping the bytecode of installed code in the scratch folder, since a run cannot store it beside the source."""

from __future__ import annotations

import os
from importlib.machinery import SourceFileLoader
from typing import Any


def keep_in(folder: str, scratch: str) -> None:
    read, write = SourceFileLoader.get_data, SourceFileLoader.set_data
    drive_and_rest = os.path.splitdrive  # Held here because tests patch `os`.

    def twin(path: str) -> str:
        return path if path.startswith(scratch) else folder + drive_and_rest(path)[1]

    def get_data(loader: SourceFileLoader, path: Any) -> bytes:
        try:
            return read(loader, path)
        except FileNotFoundError:
            if not (isinstance(path, str) and path.endswith(".pyc")):
                raise
        return read(loader, twin(path))

    def set_data(loader: SourceFileLoader, path: str, data: Any, **options: Any) -> None:
        write(loader, twin(path), data, **options)

    SourceFileLoader.get_data, SourceFileLoader.set_data = get_data, set_data  # type: ignore[assignment, method-assign]
