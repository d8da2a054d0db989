"""The changes that mutmut's `do_not_mutate_patterns` forbids."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

import libcst as cst

from auditor.mutation.catalog.tree import Tree
from auditor.mutation.catalog.vocabulary import MUTMUT_PREFIX
from auditor.mutation.planting.generating import Candidate
from auditor.project import SourceFile


def matched(
    source: SourceFile, tree: Tree, candidates: Sequence[Candidate], patterns: Sequence[re.Pattern[str]]
) -> list[bool]:
    """For each: whether it lies in an expression that starts on a matching line, or removes code that starts on one."""
    texts = enumerate(source.text.splitlines() if patterns else (), 1)
    lines = {number for number, text in texts if any(pattern.search(text) for pattern in patterns)}
    if not lines:
        return [False] * len(candidates)

    def is_matched(offset: int) -> bool:
        return bisect_right(source.line_starts, offset) in lines

    before = [0, *accumulate(map(is_matched, tree.token_starts))]  # how many tokens on such lines precede each
    types = {name for each in candidates if (name := each.operator.function or "").startswith(MUTMUT_PREFIX)}
    if types:
        from auditor.mutation.catalog.mutmut_adapter import changes_that_spare

        allowed = {name: changes_that_spare(name.removeprefix(MUTMUT_PREFIX), tree, lines) for name in types}

    def is_forbidden(candidate: Candidate) -> bool:
        operator, _, change = candidate
        around = (change.node, *change.node.ancestors())
        if any(isinstance(node.cst, cst.BaseExpression) and is_matched(node.start) for node in around):
            return True
        if operator.function in types:
            return change not in allowed[operator.function]
        first, last = tree.token_index(change.start), tree.token_index(max(change.start, change.end - 1))
        return before[last + 1] > before[max(first, 0)]

    return list(map(is_forbidden, candidates))
