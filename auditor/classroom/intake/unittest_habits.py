"""Two habits that are harmless where a test file is run as a script, and would keep pytest from running it."""

from __future__ import annotations

import ast

from auditor.classroom.intake.draft import Draft
from auditor.classroom.packets.model import is_test_path


def mend_unittest_habits(draft: Draft) -> None:
    for path in filter(is_test_path, draft.ending(".py")):
        body, lines = draft.tree(path).body, draft.read(path).splitlines(keepends=True)
        imported = {
            alias.name
            for node in body
            if isinstance(node, ast.ImportFrom) and node.module == "unittest"
            for alias in node.names
        }
        runners = {"unittest.main", *(["main"] if imported & {"main", "*"} else [])}
        for node in body:
            is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and not node.col_offset
            if is_call and ast.unparse(node).partition("(")[0] in runners:
                last = node.end_lineno or node.lineno
                lines[node.lineno - 1 : last] = [b"\n"] * (last - node.lineno + 1)
                draft.files[path] = b"".join(lines)
                draft.notes.append(f"In {path}, `unittest.main()` on line {node.lineno} is left out.")
        if "*" in imported:  # pytest would take it for one of the file's own.
            draft.files[path] = b"".join([*lines, b'\nglobals().pop("FunctionTestCase", None)\n'])
