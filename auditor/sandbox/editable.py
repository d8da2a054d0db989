"""The code that editable installs add to an interpreter. The rest of their working trees stays closed."""

from __future__ import annotations

import ast
import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from auditor.sandbox.layout import Layout
from auditor.sandbox.paths import real_paths

_FINDERS = ("__editable__*.py", "_editable_impl_*.py")  # setuptools' and the `editables` package's
_NOT_INSTALLED = ("setup", "conftest", "noxfile", "test", "tests")


def import_folders(found: Layout) -> set[Path]:
    """Those that .pth files name. Imports list them."""
    lines = ((file.parent, line) for file in _files(found, "*.pth") for line in _content(file).splitlines())
    paths = (
        site / os.fsdecode(line.rstrip()) for site, line in lines if line and not line.startswith((b"#", b"import"))
    )
    return {path for path in real_paths(paths) if path.is_dir()}


def code(found: Layout) -> Iterator[Path]:
    for folder in import_folders(found):
        for path in folder.glob("[!.]*"):
            is_code = path.suffix in (".py", ".so", ".egg-info") or os.path.exists(path / "__init__.py")
            # A folder of that name holds nothing else, and is where namespace packages are kept.
            if (is_code or folder.name == "src") and path.stem not in _NOT_INSTALLED and not path.is_symlink():
                yield path
    for finder in _files(found, *_FINDERS):
        with contextlib.suppress(SyntaxError, ValueError):
            texts = (getattr(node, "value", None) for node in ast.walk(ast.parse(_content(finder))))
            for path in (Path(text) for text in texts if isinstance(text, str) and os.path.isabs(text)):
                yield from [path.parent] if path.name == "__init__.py" else [path, Path(f"{path}.py")]


def _files(found: Layout, *patterns: str) -> list[Path]:
    return [file for site in found["libraries"] for pattern in patterns for file in Path(site).glob(pattern)]


def _content(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""
