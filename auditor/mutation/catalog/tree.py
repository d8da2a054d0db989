"""libcst's syntax tree with parents and exact offsets, found in one pass.

libcst does not give back every file as it read it (form feeds, some spaces), so its own positions can drift.
We let it generate the tokens and look each one up in the text.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import Any, TypeVar, cast

import libcst as cst

Index = TypeVar("Index")

TRIVIA = frozenset(
    {cst.SimpleWhitespace, cst.ParenthesizedWhitespace, cst.TrailingWhitespace, cst.EmptyLine, cst.Newline, cst.Comment}
)
_PUNCTUATION = frozenset(
    {
        *(cst.LeftParen, cst.RightParen, cst.LeftSquareBracket, cst.RightSquareBracket),
        *(cst.LeftCurlyBrace, cst.RightCurlyBrace, cst.Comma, cst.Semicolon, cst.Dot, cst.AssignEqual),
    }
)
_GAP = re.compile(r"(?:\s+|\\(?=[\r\n])|#[^\r\n]*)*")


class CannotLocate(Exception):
    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause
        self.offset = offset


class Node:
    """`start` and `end` leave out the node's own parentheses, comma and semicolon; `outer_*` keep the parentheses."""

    __slots__ = ("children", "cst", "end", "kind", "outer_end", "outer_start", "parent", "start")

    start: int
    end: int
    outer_start: int
    outer_end: int

    def __init__(self, node: Any, parent: Node | None) -> None:
        self.cst = node
        self.kind: type = type(node)
        self.parent: Node = parent or self  # the root is its own parent
        self.children: list[Node] = []

    @property
    def parenthesised(self) -> bool:
        return self.start != self.outer_start

    def ancestors(self) -> Iterator[Node]:
        node = self
        while node.parent is not node:
            node = node.parent
            yield node

    def enclosing(self, *kinds: type) -> Node | None:
        return next((node for node in self.ancestors() if node.kind in kinds), None)

    def walk(self, *, stop_at: tuple[type, ...] = ()) -> Iterator[Node]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.kind not in stop_at:
                pending += node.children


class Tree:
    def __init__(self, text: str, module: cst.Module, parsed_text: str | None = None) -> None:
        """`parsed_text` is what libcst read, where that was a variant of `text` with the same offsets."""
        locator = _Locator(parsed_text or text, module)
        try:
            module._codegen_impl(locator)  # type: ignore[arg-type]
        except RecursionError:
            raise CannotLocate(locator.position, "the code is nested too deeply") from None
        self.text = text
        self.root = locator.current
        self.root.start = self.root.outer_start = 0
        self.root.end = self.root.outer_end = len(text)
        self.token_starts = locator.starts
        self.token_ends = locator.ends
        self.by_kind = dict(locator.by_kind)
        self._indexes: dict[object, Any] = {}
        self._nodes = locator.nodes

    def __getitem__(self, node: cst.CSTNode) -> Node:
        return self._nodes[id(node)]

    def all(self, *kinds: type) -> list[Node]:
        return [node for kind in kinds for node in self.by_kind.get(kind, ())]

    def index(self, build: Callable[[Tree], Index]) -> Index:
        """What `build` finds in this tree, worked out on first use."""
        if build not in self._indexes:
            self._indexes[build] = build(self)
        return cast(Index, self._indexes[build])

    def code(self, node: Node) -> str:
        return self.text[node.start : node.end]

    def outer_code(self, node: Node) -> str:
        return self.text[node.outer_start : node.outer_end]

    def token_index(self, offset: int) -> int:
        """The last token that starts at or before the offset; -1 before the first."""
        return bisect_right(self.token_starts, offset) - 1

    def needs_brackets(self, node: Node) -> bool:
        """Whether the node runs over several lines only thanks to the brackets around it."""
        code = self.outer_code(node)
        if "\n" not in code and "\r" not in code:
            return False
        depth = 0
        for index in range(self.token_index(node.outer_start), self.token_index(node.outer_end - 1)):
            token = self.text[self.token_starts[index] : self.token_ends[index]]
            depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
            gap = self.text[self.token_ends[index] : self.token_starts[index + 1]]
            if depth <= 0 and ("\n" in gap or "\r" in gap):
                return True
        return False


class TokenSink:
    """The part of libcst's code generation state that we have no use for."""

    default_indent = ""
    default_newline = "\n"
    tokens = ("",)
    _nothing = nullcontext()

    def increase_indent(self, value: str) -> None:
        pass

    def decrease_indent(self) -> None:
        pass

    def add_indent_tokens(self) -> None:
        pass

    def pop_trailing_newline(self) -> None:
        pass

    def record_syntactic_position(self, node: object, start_node: object = None, end_node: object = None) -> object:
        return self._nothing


class _Locator(TokenSink):
    def __init__(self, text: str, module: cst.Module) -> None:
        self.text = text
        self.position = 0
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.current = Node(module, None)
        self.nodes: dict[int, Node] = {}
        self.by_kind: defaultdict[type, list[Node]] = defaultdict(list)
        self.first_tokens: list[int] = []
        self.trivia_depth = 0

    def add_token(self, token: str) -> None:
        if self.trivia_depth or not token or token.isspace():
            return
        start = self.position
        if not self.text.startswith(token, start):
            start = _GAP.match(self.text, start).end()  # type: ignore[union-attr]
            if not self.text.startswith(token, start):
                token = token.strip()
                if not self.text.startswith(token, start):
                    raise CannotLocate(start, "libcst read this line wrongly")
        self.position = start + len(token)
        self.starts.append(start)
        self.ends.append(self.position)

    def before_codegen(self, node: cst.CSTNode) -> None:
        kind = type(node)
        if kind in TRIVIA:
            self.trivia_depth += 1
        elif kind not in _PUNCTUATION:
            self.current = Node(node, self.current)
            self.first_tokens.append(len(self.starts))

    def after_codegen(self, node: cst.CSTNode) -> None:
        kind = type(node)
        if kind in TRIVIA:
            self.trivia_depth -= 1
            return
        if kind in _PUNCTUATION:
            return
        located = self.current
        self.current = located.parent
        first, last = self.first_tokens.pop(), len(self.starts) - 1
        if first > last:
            located.start = located.end = located.outer_start = located.outer_end = self.position
        else:
            if last > first and self.text[self.starts[last]] in ",;" and _owns_separator(node):
                last -= 1
            parentheses = len(getattr(node, "lpar", None) or ()) if isinstance(node, cst.BaseExpression) else 0
            located.outer_start, located.outer_end = self.starts[first], self.ends[last]
            if last - first < 2 * parentheses:  # the empty tuple
                parentheses -= 1
            located.start, located.end = self.starts[first + parentheses], self.ends[last - parentheses]
        self.current.children.append(located)
        self.nodes[id(node)] = located
        self.by_kind[kind].append(located)


def _owns_separator(node: cst.CSTNode) -> bool:
    return isinstance(getattr(node, "comma", None) or getattr(node, "semicolon", None), (cst.Comma, cst.Semicolon))
