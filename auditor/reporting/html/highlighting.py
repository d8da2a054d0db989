"""Source lines as runs of text, each with its CSS classes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby

from pygments.lexers.python import PythonLexer
from pygments.token import Token, _TokenType

from auditor.core import Mutant, printable

_CLASSES = {
    Token.Comment: "c",
    Token.String.Doc: "c",
    Token.String: "s",
    Token.Number: "n",
    Token.Keyword: "k",
    Token.Operator.Word: "k",
    Token.Name.Function: "f",
    Token.Name.Class: "f",
    Token.Name.Decorator: "f",
}


def highlight(lines: Sequence[str], marked: Iterable[Mutant]) -> list[list[str]]:
    """Each line is [classes, text, classes, text, ...]."""
    classes: list[str] = []
    for _, token, text in PythonLexer().get_tokens_unprocessed("\n".join(lines) + "\n"):
        classes += [_class_of(token)] * len(text)
    marks = {(m.line, column) for m in marked if m.line == m.end_line for column in range(m.column, m.end_column)}
    highlighted, start = [], 0
    for number, line in enumerate(lines, start=1):
        own = classes[start : start + len(line)]
        runs, at = [], 0
        for name, run in groupby(f"{name} u" if (number, i) in marks else name for i, name in enumerate(own, start=1)):
            length = len(list(run))
            runs += [name, printable(line[at : at + length])]
            at += length
        highlighted.append(runs)
        start += len(line) + 1
    return highlighted


@cache
def _class_of(token: _TokenType) -> str:
    return next((name for kind, name in _CLASSES.items() if token[: len(kind)] == kind), "")
