"""Matches the left side of a rule against a node. Layout, comments and parentheses do not count."""

from __future__ import annotations

from dataclasses import dataclass, field

import libcst as cst

from auditor.mutation.catalog.model import HOLE_PREFIX, RUN_PREFIX
from auditor.mutation.catalog.tree import Node, Tree


@dataclass
class Match:
    places: dict[Node, Node] = field(default_factory=dict)  # a node of the pattern -> the code that it matched
    holes: dict[str, Node] = field(default_factory=dict)
    runs: dict[str, list[Node]] = field(default_factory=dict)


def hole_name(node: Node) -> str | None:
    return _placeholder(node, HOLE_PREFIX)


def run_name(node: Node) -> str | None:
    """For the argument or element that holds a `$*` placeholder."""
    return _placeholder(node.children[-1], RUN_PREFIX) if node.kind in (cst.Arg, cst.Element) else None


def _placeholder(node: Node, prefix: str) -> str | None:
    if node.kind is cst.Name and node.cst.value.startswith(prefix):
        return str(node.cst.value.removeprefix(prefix))
    return None


def alike(first: Node, second: Node) -> bool:
    """Whether two nodes are the same but for their children."""
    if first.kind is not second.kind:
        return False
    if first.kind is cst.Arg:
        return bool(first.cst.star == second.cst.star)
    if first.children or second.children:
        return True
    if first.kind is cst.SimpleString:
        return (first.cst.prefix, first.cst.raw_value) == (second.cst.prefix, second.cst.raw_value)
    return getattr(first.cst, "value", None) == getattr(second.cst, "value", None)


def matches(pattern: Node, node: Node, tree: Tree, match: Match) -> bool:
    match.places[pattern] = node
    if name := hole_name(pattern):
        earlier = match.holes.setdefault(name, node)
        return isinstance(node.cst, cst.BaseExpression) and (earlier is node or tree.code(earlier) == tree.code(node))
    if not alike(pattern, node):
        return False
    wanted, found = pattern.children, node.children
    for index, item in enumerate(wanted):
        if name := run_name(item):
            stop = index + len(found) - len(wanted) + 1
            if stop < index:
                return False
            match.runs[name] = found[index:stop]
            wanted, found = wanted[:index] + wanted[index + 1 :], found[:index] + found[stop:]
            break
    return len(wanted) == len(found) and all(matches(*pair, tree, match) for pair in zip(wanted, found, strict=True))
