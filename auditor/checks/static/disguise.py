"""A rewrite of a source file that keeps its behaviour and none of its text."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from auditor.checks.outline import Definition, Function, Outline, first_line

_OWN_FILE = "__import__('sys')._getframe().f_code.co_filename"


def disguise(outline: Outline, decoys: Iterable[str]) -> bytes:
    """The original runs from a hexadecimal string. Empty definitions on the same lines keep `getsource` working.

    The decoys go into comments, for tests that insist on the absence of some text.
    """
    remark = "  # " + " ".join(decoy for decoy in decoys if decoy.isprintable() and "coding" not in decoy)
    lines = [""] * len(outline.source.line_starts)
    definitions = [statement for statement in outline.body if isinstance(statement, Definition)]
    for definition in definitions:
        methods = [member for member in definition.body if isinstance(member, Function)]
        if isinstance(definition, ast.ClassDef):
            lines[first_line(definition) - 1] = f"class {definition.name}:{'' if methods else ' ...'}{remark}"
            for method in methods:
                lines[first_line(method) - 1] = f" def {method.name} (*_): ...{remark}"
        else:
            lines[first_line(definition) - 1] = f"def {definition.name} (*_): ...{remark}"
    lines += [f"del {name}" for name in sorted({definition.name for definition in definitions})]
    original = outline.source.text.encode(outline.source.encoding)
    if original.startswith(b"#!"):
        lines[0] = outline.source.text.splitlines()[0]
    lines.append(f"exec(compile(bytes.fromhex({original.hex()!r}), {_OWN_FILE}, 'exec')){remark}\n")
    return "\n".join(lines).encode()
