"""Laying out a test module. The controller uses this too, when it joins many tests."""

from __future__ import annotations

import sys

CAUTION = "This records what the code does today. Confirm that the expected value is right."
INDENT = "    "
_WIDTH = 100


def module_text(needs: list[str], tests: list[str]) -> str:
    """`needs` are imports of one name each, and definitions in the order in which they must run."""
    members: dict[str, list[str]] = {}
    for need in sorted(need for need in needs if need.startswith("from ")):
        members.setdefault(need.split()[1], []).append(need.split()[3])
    imports = sorted(need for need in needs if need.startswith("import "))
    imports += (_import_of(labels, module) for module, labels in members.items())
    groups = ["\n".join(line for line in imports if _group(line) == group) for group in range(3)]
    definitions = [need for need in needs if not need.startswith(("import ", "from "))]
    return "\n\n\n".join(filter(None, ["\n\n".join(filter(None, groups)), *definitions, *tests])) + "\n"


def _import_of(labels: list[str], module: str) -> str:
    line = f"from {module} import {', '.join(labels)}"
    one_a_line = "".join(f"{INDENT}{label},\n" for label in labels)
    return line if len(line) <= _WIDTH else f"from {module} import (\n{one_a_line})"


def _group(line: str) -> int:
    """The standard library, pytest, the project."""
    top = line.split()[1].partition(".")[0]
    return 0 if top in sys.stdlib_module_names else 1 if top == "pytest" else 2
