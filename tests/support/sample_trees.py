"""Small project trees, written by the test that needs them."""

from pathlib import Path

CODE = "def double(x):\n    return 2 * x\n"


def suite_importing(module):
    return f"import {module}\n\n\ndef test_it():\n    assert {module}.double(2) == 4\n"


def write_tree(root: Path, files: dict[str, str | bytes]) -> Path:
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root
