"""Reruns of a library as shares of its cold time: `python -m benchmarks.cache [LIBRARY]`

Each edit adds a statement to one function, chosen at random with a fixed seed, and is undone before the next.
"""

from __future__ import annotations

import argparse
import ast
import random
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks import libraries
from benchmarks.measuring import measure

_EDITS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", default="inflection", choices=libraries.USUAL)
    name = parser.parse_args().name
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(shutil.copytree(libraries.fetch(name), Path(scratch, name)))
        command = [sys.executable, "-m", "auditor", "mutate", str(project), "--python", str(libraries.python())]
        cache, warm = Path(scratch, "cache"), Path(scratch, "warm")

        def run() -> float:
            return measure(command, project, {"AUDIT_CACHE_DIR": str(cache), "AUDIT_STATE_DIR": scratch}).seconds

        cold = run()
        shutil.copytree(cache, warm)
        print(f"| Run | Time | Of the cold time |\n|---|---|---|\n| Cold | {cold:.1f} s | 100% |")
        _show("Nothing changed", run(), cold)
        for path, function in random.Random(0).sample(_functions(project / libraries.LIBRARIES[name].source), _EDITS):
            original = path.read_text()
            lines, last = original.splitlines(keepends=True), function.body[-1]
            lines.insert(last.lineno - 1, " " * last.col_offset + "_edited = True\n")
            path.write_text("".join(lines))
            _show(f"`{function.name}` edited ({path.name}:{function.lineno})", run(), cold)
            path.write_text(original)
            shutil.rmtree(cache)
            shutil.copytree(warm, cache)


def _functions(folder: Path) -> list[tuple[Path, ast.FunctionDef]]:
    trees = [(path, ast.parse(path.read_bytes())) for path in sorted(folder.rglob("*.py"))]
    return [(path, node) for path, tree in trees for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]


def _show(label: str, seconds: float, cold: float) -> None:
    print(f"| {label} | {seconds:.1f} s | {seconds / cold:.0%} |", flush=True)


if __name__ == "__main__":
    main()
