"""The import graph laid out in columns: tests, what they lead to, and what that leads to."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from auditor.core import ImportGraph, grouped, one_line, plural

MAX_NODES = 24  # of one kind; more are folded by folder
WIDTH, HEIGHT = 260, 30
COLUMN_STEP, ROW_STEP = 380, 40
MARGIN, ARC = 4, 56
MAX_LABEL = 32


@dataclass
class Node:
    name: str
    kind: str  # test, helper, module or unreached
    x: int = 0
    y: int = 0

    @property
    def label(self) -> str:
        name, room = one_line(self.name), MAX_LABEL - 11 * (self.kind == "unreached")
        return name if len(name) <= room else "\u2026" + name[1 - room :]


@dataclass(frozen=True)
class Link:
    source: int
    target: int
    path: str
    ran: bool


@dataclass(frozen=True)
class Drawing:
    nodes: list[Node]
    links: list[Link]
    width: int
    height: int
    node_size: tuple[int, int] = (WIDTH, HEIGHT)


def draw_graph(graph: ImportGraph) -> Drawing | None:
    kinds = {path: "helper" for edge in graph.edges for path in (edge.source, edge.target)}
    for kind, paths in (("module", graph.modules), ("test", graph.tests), ("unreached", graph.unreached)):
        kinds |= dict.fromkeys(paths, kind)
    if not kinds:
        return None
    nodes, index_of = list[Node](), dict[str, int]()
    for kind, paths in grouped(sorted(kinds), kinds.__getitem__).items():
        for name, members in _folded(paths).items():
            index_of |= dict.fromkeys(members, len(nodes))
            nodes.append(Node(name, kind))
    ran: dict[tuple[int, int], bool] = {}
    for edge in graph.edges:
        if (pair := (index_of[edge.source], index_of[edge.target]))[0] != pair[1]:
            ran[pair] = ran.get(pair, False) or edge.ran
    _place(nodes, list(ran))
    links = [Link(source, target, _curve(nodes[source], nodes[target]), did) for (source, target), did in ran.items()]
    return Drawing(nodes, links, max(n.x for n in nodes) + WIDTH + ARC, max(n.y for n in nodes) + HEIGHT + MARGIN)


def _folded(paths: list[str]) -> dict[str, list[str]]:
    """By the deepest folders that bring them down to a number that can be drawn."""
    groups = {path: [path] for path in paths}
    depth = max(path.count("/") for path in paths)
    while len(groups) > MAX_NODES and depth >= 0:
        groups = {}
        for path in paths:
            groups.setdefault("/".join(path.split("/")[:-1][:depth]) or ".", []).append(path)
        depth -= 1
    return {
        members[0] if len(members) == 1 else f"{folder}/ ({plural(len(members), 'file')})": members
        for folder, members in groups.items()
    }


def _place(nodes: list[Node], pairs: list[tuple[int, int]]) -> None:
    tests = {index for index, node in enumerate(nodes) if node.kind == "test"}
    direct = {target for source, target in pairs if source in tests} - tests
    rest = set(range(len(nodes))) - tests - direct
    if all(nodes[index].kind == "unreached" for index in rest):
        direct, rest = direct | rest, set()
    columns = [column for column in (tests, direct, rest) if column]
    tallest, placed = max(map(len, columns)), set[int]()

    def level(index: int) -> tuple[bool, float, int]:
        """Beside those that lead to it, so that few lines cross."""
        heights: Iterable[int] = [nodes[source].y for source, target in pairs if target == index and source in placed]
        return nodes[index].kind == "unreached", fmean(heights or [0]), index

    for number, column in enumerate(columns):
        top = MARGIN + (tallest - len(column)) * ROW_STEP // 2
        for row, index in enumerate(sorted(column, key=level)):
            nodes[index].x, nodes[index].y = MARGIN + number * COLUMN_STEP, top + row * ROW_STEP
        placed |= column


def _curve(source: Node, target: Node) -> str:
    y1, y2 = source.y + HEIGHT // 2, target.y + HEIGHT // 2
    if source.x == target.x:
        x = source.x + WIDTH
        bend = x + min(ARC, 20 + abs(y2 - y1) // 6)
        return f"M{x} {y1}C{bend} {y1} {bend} {y2} {x} {y2}"
    x1, x2 = (source.x + WIDTH, target.x) if source.x < target.x else (source.x, target.x + WIDTH)
    middle = (x1 + x2) // 2
    return f"M{x1} {y1}C{middle} {y1} {middle} {y2} {x2} {y2}"
