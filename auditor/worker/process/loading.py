"""Importing chosen files from code of our own making."""

from __future__ import annotations

from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import CodeType


def import_with(compiler: Callable[[str], CodeType | None]) -> None:
    """Where `compiler` gives code for a file's path, an import runs that in place of the file's own."""
    usual = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        return compiler(loader.path) or usual(loader, name)

    SourceFileLoader.get_code = get_code  # type: ignore[assignment, method-assign]
