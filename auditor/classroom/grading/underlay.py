"""Tests that came alone, with the packet's reference laid under them."""

from __future__ import annotations

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from auditor.classroom.grading.submission import names_one_of
from auditor.classroom.packets.model import Packet, is_test_path
from auditor.core import remove
from auditor.project import Tree

_IMPORTABLE = (".py", ".pyc", ".so", ".pyd")


def has_tests_of_the_task(packet: Packet, tree: Tree) -> bool:
    tests = (path for path in tree.python_files if is_test_path(path) and not path.endswith("conftest.py"))
    return any(name in tree.skim(path) for path in tests for name in packet.packages)


@contextlib.contextmanager
def over_the_reference(packet: Packet, tree: Tree) -> Iterator[Tree]:
    """A copy of the hand-in, in which the reference takes the place of any solution that came along."""
    with tempfile.TemporaryDirectory(prefix="audit-submission-") as temporary:
        root = Path(temporary).resolve() / "submission"
        root.mkdir()
        for path in tree.entries:
            # Links become plain files, so that nothing below is written through one.
            if (tree.root / path).is_file() and not _is_solution(packet, path):
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(tree.root / path, root / path)
        for path, data in packet.reference.items():
            is_support = not is_test_path(path) or not path.endswith(".py") or path.endswith("conftest.py")
            if path in packet.solution or (is_support and not (root / path).exists()):
                _write(root, path, data)
        yield Tree(root, sandbox=True)


def _is_solution(packet: Packet, path: str) -> bool:
    """Beside the tests too, where pytest would import it first."""
    if not path.endswith(_IMPORTABLE):
        return False
    folder, slash, name = path.rpartition("/")
    module = f"{folder}{slash}{name.partition('.')[0]}.py"
    if is_test_path(module):
        return any(f"/{module}".endswith(f"/{own.removeprefix('src/')}") for own in packet.solution)
    return names_one_of(module, packet.packages)


def _write(root: Path, path: str, data: bytes) -> None:
    target = root / path
    for obstacle in (target, *(parent for parent in target.parents if parent.is_file())):
        if obstacle.exists():
            remove(obstacle)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(data)
