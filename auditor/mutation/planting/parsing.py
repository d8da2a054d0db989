"""Parses a file with libcst, which reads newer Python than the one that we run on."""

from __future__ import annotations

import re
from bisect import bisect_right

import libcst as cst

from auditor.mutation.catalog.tree import CannotLocate, Tree
from auditor.project import SourceFile

_LONE_CR = re.compile(r"\r(?!\n)")
_LONE_BACKSLASH = re.compile(r"(?m)^([ \t]*)\\(?=\r?\n)")
_STRUCTURE = re.compile(
    r'''"""(?:[^\\]|\\.)*?"""|\'\'\'(?:[^\\]|\\.)*?\'\'\'|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\#[^\n]*|\\\r?\n'''
    r"|([(\[{])|([)\]}])|([,\n])|([-+*/%&|^~@.]|\b(?:and|or|not|if|lambda|await)\b)",
    re.DOTALL,
)
_DEEPEST_BRACKETS = 200  # Python's own limit
_LONGEST_CHAIN = 1500


class Unparsable(Exception):
    pass


def parse(source: SourceFile) -> Tree:
    # Every variant keeps the offsets of the text.
    text = _LONE_CR.sub("\n", source.text)
    if (offset := _too_deep(text)) is not None:
        raise Unparsable(f"line {_line(source, offset)}: an expression is nested too deeply")
    try:
        try:
            module = cst.parse_module(text)
        except cst.ParserSyntaxError:
            text, changes = _LONE_BACKSLASH.subn(r"\1 ", text)  # Python allows these lines, and libcst does not
            if not changes:
                raise
            module = cst.parse_module(text)
        return Tree(source.text, module, text)
    except cst.ParserSyntaxError as error:
        raise Unparsable(_syntax_message(error)) from None
    except CannotLocate as error:
        raise Unparsable(f"line {_line(source, error.offset)}: {error.cause}") from None
    except (cst.CSTValidationError, ValueError) as error:
        raise Unparsable(f"invalid syntax ({error})") from None


def _line(source: SourceFile, offset: int) -> int:
    return bisect_right(source.line_starts, offset)


def _syntax_message(error: cst.ParserSyntaxError) -> str:
    detail = error.message.splitlines()[0].removeprefix("parser error: ").removeprefix("tokenizer error: ")
    return f"line {error.raw_line}: invalid syntax ({detail[:120]})"


def _too_deep(text: str) -> int | None:
    """Where nesting would overflow the stack of libcst's parser, which kills the process."""
    chains = [0]
    for token in _STRUCTURE.finditer(text):
        opening, closing, separator, operator = token.groups()
        if opening or operator:
            chains[-1] += 1
            if opening:
                chains.append(0)
            if len(chains) > _DEEPEST_BRACKETS + 1 or sum(chains) > _LONGEST_CHAIN:
                return token.start()
        elif closing and len(chains) > 1:
            chains.pop()
        elif separator == "," or (separator and len(chains) == 1):
            chains[-1] = 0
    return None
