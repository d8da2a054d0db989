"""A student's code without what would tell whose it is."""

from __future__ import annotations

import ast
import builtins
import keyword
import re
import unicodedata
from collections.abc import Iterable, Mapping

_WORD = re.compile(r"[^\W\d_]{3,}|\d{4,}")
_SIGNATURE = re.compile(r"__\w*(author|mail|credit|copyright|maintain|student)\w*|_*(author|student)\w*", re.IGNORECASE)
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(\.[\w-]+)+")


def bare_code(text: str) -> str:
    """Without comments, docstrings and layout."""
    tree = ast.parse(text)
    _strip(tree)
    return f"{ast.unparse(tree)}\n"


def anonymous(texts: Mapping[str, str], identities: Iterable[str], task_text: str) -> dict[str, str]:
    """`identities` are names, ids and addresses. A word that Python or the task itself uses tells of nobody."""
    spellings = " ".join(identities)
    spellings += " " + unicodedata.normalize("NFKD", spellings).encode("ascii", "ignore").decode()
    common = " ".join([task_text, *keyword.kwlist, *vars(builtins), *dir(list), *dir(dict), *dir(str), *dir(set)])
    words = set(_WORD.findall(spellings.lower())) - set(_WORD.findall(common.lower()))
    ordered = sorted(words, key=lambda word: (-len(word), word))
    # Within longer words too, as in `solveForAda`, unless it is so short that it would be met by chance.
    patterns = [word if len(word) > 4 else rf"(?-i:(?<![A-Za-z])|(?=[A-Z])){word}(?-i:(?![a-z]))" for word in ordered]

    def mask(text: str) -> str:
        text = _ADDRESS.sub(lambda match: match[0] if match[0] in task_text else "someone@example.org", text)
        for number, (word, pattern) in enumerate(zip(ordered, patterns, strict=True)):
            text = re.sub(pattern, "0" if word.isdigit() else f"x{number}", text, flags=re.IGNORECASE)
        return text

    def unsigned(text: str) -> str:
        tree = ast.parse(text)
        read = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        tree.body = [node for node in tree.body if not _is_signature(node, read)]
        return bare_code(ast.unparse(tree))

    return {mask(path): mask(unsigned(text)) for path, text in texts.items()}


def _is_signature(node: ast.stmt, read: set[str]) -> bool:
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return False
    name = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
    return name not in read and bool(_SIGNATURE.fullmatch(name))


def _strip(tree: ast.Module) -> None:
    for node in ast.walk(tree):
        for part in ("body", "orelse", "finalbody"):
            if isinstance(body := getattr(node, part, None), list) and body:
                kept = [n for n in body if not (isinstance(n, ast.Expr) and isinstance(n.value, ast.Constant))]
                setattr(node, part, kept or ([] if node is tree else [ast.Pass()]))
