"""Counting the rounds of a mutated function's `while` loops, to know an endless one without waiting for the clock."""

from __future__ import annotations

import ast
import builtins
import itertools
import operator
from collections.abc import Callable, Iterator

STEP = "__audit_step__"


def counting_steps(source: str) -> ast.Module | str:
    if "while" not in source:
        return source
    tree = ast.parse(source)
    for loop in [node for node in ast.walk(tree) if isinstance(node, ast.While)]:
        step = ast.Expr(ast.Call(ast.Name(STEP, ast.Load()), [], []))
        for part in ast.walk(step):
            ast.copy_location(part, loop.body[0])
        loop.body.insert(0, step)
    return tree


def allow_steps(count: int, on_excess: Callable[[], object]) -> Callable[[], int]:
    """Let those loops go round this many more times. Returns a way to ask how often they have."""
    left = itertools.repeat(None, count)

    def beyond() -> Iterator[object]:
        yield on_excess()

    setattr(builtins, STEP, itertools.chain(left, beyond()).__next__)
    return lambda: count - operator.length_hint(left)
