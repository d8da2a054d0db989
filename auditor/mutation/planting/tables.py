"""Long tables of data. Each of their thousands of mutants would compile the whole table again, and teach nothing."""

from __future__ import annotations

import libcst as cst

from auditor.mutation.catalog.tree import Node, Tree

MAX_TABLE_TOKENS = 2000

_LOGIC = (cst.BinaryOperation, cst.BooleanOperation, cst.Comparison, cst.CompFor, cst.IfExp, cst.Lambda)


def data_tables(tree: Tree) -> list[Node]:
    """The outermost, in source order."""
    displays = tree.all(cst.List, cst.Tuple, cst.Set, cst.Dict)
    long = (node for node in displays if tree.token_index(node.end) - tree.token_index(node.start) > MAX_TABLE_TOKENS)
    tables = {node for node in long if not any(part.kind in _LOGIC for part in node.walk())}
    return sorted((node for node in tables if tables.isdisjoint(node.ancestors())), key=lambda node: node.start)
