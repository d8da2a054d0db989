"""Why no test gets to a mutant: the nearest branch that is never taken."""

from __future__ import annotations

import ast
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from auditor.core import Mutant
from auditor.execution import Trace
from auditor.survivors.leads import Lead, subject_of
from auditor.survivors.syntax import FUNCTIONS, JUMPS, block_of, quoted
from auditor.worker.shared import Change


def explain_unreached(mutant: Mutant, change: Change | None, trace: Trace) -> Lead:
    def ran(node: Any) -> bool:
        return bool(trace.runners(mutant.file, (node.lineno, node.end_lineno)))

    subject = subject_of(mutant)
    if not trace.runners(mutant.file, (1, mutant.end_line)):
        return Lead("not-reached", f"No test imports {mutant.file}.", f"Import `{mutant.file}` and call {subject}")
    nodes = [old for old, _ in change.path] if change else []
    for depth, (parent, node) in enumerate(pairwise(nodes)):
        if isinstance(node, ast.stmt | ast.ExceptHandler) and not ran(node) and depth:
            fact, task = _obstacle(parent, node, ran)
            is_call = isinstance(parent, FUNCTIONS) and not any(map(ran, parent.body))
            if is_call and parent.name != mutant.function.rpartition(".")[2]:
                subject = f"`{parent.name}`"
            if is_call:
                return Lead("not-reached", f"No test calls {subject}.", f"Call {subject}")
            return Lead("not-reached", f"No test gets here: {fact}.", f"Test {subject} so that {task}")
    return Lead("not-reached", f"No test runs line {mutant.line}.", f"Run line {mutant.line} of {subject}")


def _obstacle(parent: Any, node: Any, ran: Callable[[Any], bool]) -> tuple[str, str]:
    """What never happens, and what a test should bring about."""
    block = block_of(parent, node)
    if earlier := [statement for statement in block[: block.index(node) if block else 0] if ran(statement)]:
        last = earlier[-1]
        if isinstance(last, ast.If) and isinstance(last.body[-1], JUMPS) and not any(map(ran, last.orelse)):
            return _never(last.test, "false")
        if isinstance(last, ast.For | ast.AsyncFor | ast.While):
            return _loop_never_ends(last)
        return f"none gets past line {last.lineno}", f"it gets past line {last.lineno}"
    handler = node if isinstance(node, ast.ExceptHandler) else parent
    match parent:
        case _ if isinstance(handler, ast.ExceptHandler):
            error = quoted(handler.type) if handler.type else "an exception"
            return f"the `except` on line {handler.lineno} never catches {error}", f"it has to catch {error}"
        case ast.If() | ast.While():
            return _never(parent.test, "true" if block is parent.body else "false")
        case ast.For() | ast.AsyncFor() if block is parent.body:
            return f"{quoted(parent.iter)} on line {parent.lineno} is always empty", f"{quoted(parent.iter)} has items"
        case ast.For() | ast.AsyncFor():
            return _loop_never_ends(parent)
        case ast.match_case(pattern=pattern):
            return f"the case {quoted(pattern)} on line {pattern.lineno} never matches", f"{quoted(pattern)} matches"
        case ast.Try() if block is parent.orelse:
            return f"the `try` on line {parent.lineno} never runs to its end", "nothing is raised"
    return f"none gets past line {parent.lineno}", f"it gets past line {parent.lineno}"


def _never(condition: ast.expr, outcome: str) -> tuple[str, str]:
    return f"{quoted(condition)} on line {condition.lineno} is never {outcome}", f"{quoted(condition)} is {outcome}"


def _loop_never_ends(loop: ast.stmt) -> tuple[str, str]:
    name = f"the loop on line {loop.lineno}"
    return f"{name} never runs to its end", f"{name} runs to its end"
