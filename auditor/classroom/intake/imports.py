"""Reading a file's imports, and renaming modules in them. Every line keeps its number."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from auditor.classroom.packets.model import module_of

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")

_TAKE_A_MODULE = frozenset({"import_module", "importorskip", "run_module"})
_TAKE_AN_ATTRIBUTE = frozenset({"patch", "setattr", "delattr", "dict", "multiple"})


def imports_of(tree: ast.Module, path: str) -> dict[str, set[str]]:
    """Each dotted name that may be a module, with the names that the file takes from it."""
    taken: defaultdict[str, set[str]] = defaultdict(set)
    bound: dict[str, str] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            bound |= {alias.asname or alias.name: alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            module = _absolute(node, path)
            taken[module].update(alias.name for alias in node.names)
            bound |= {alias.asname or alias.name: f"{module}.{alias.name}".lstrip(".") for alias in node.names}
        elif (named := _named_by_a_string(node)) and named[1] in _TAKE_A_MODULE:
            taken[str(named[0].value)] |= set()
    for module in bound.values():
        taken[module] |= set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and (owner := dotted(node.value)) in bound:
            taken[bound[owner]].add(node.attr)
    return taken


def rename_modules(text: str, tree: ast.Module, path: str, names: Mapping[str, str], *, has_moved: bool) -> str:
    """`path` is where the file was written. One that has left its package can import from it only by full names."""
    lines = [line.encode() for line in LINE.findall(text)]
    edits = sorted(_edits(tree, path, names, has_moved), key=lambda edit: (edit[0].lineno, edit[0].col_offset))
    for node, new in reversed(edits):
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        head, tail = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
        filler = b"\n" * (last - first)
        if filler and tail.strip() and not tail.strip().startswith(b"#"):
            lines[first : last + 1] = [head + new.encode() + b" \\\n" * len(filler) + tail]
        else:
            lines[first : last + 1] = [head + new.encode() + tail + filler]
    return b"".join(lines).decode()


def dotted(node: ast.AST) -> str:
    """`a.b.c` for that expression, and nothing for any other kind."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""


def _edits(
    tree: ast.Module, path: str, names: Mapping[str, str], has_moved: bool
) -> Iterator[tuple[ast.stmt | ast.expr, str]]:
    imports = [alias for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names]
    spelled_out = {alias.name for alias in imports if "." in alias.name and not alias.asname and alias.name in names}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import) and any(alias.name in names for alias in node.names):
            yield node, "; ".join(_import(names.get(a.name, a.name), a.asname or _bare(a.name)) for a in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = _absolute(node, path)
            full = [(f"{module}.{alias.name}".lstrip("."), alias) for alias in node.names]
            modules = [_import(names[name], alias.asname or alias.name) for name, alias in full if name in names]
            if modules or (module and (module in names or (node.level and has_moved))):
                rest = ", ".join(ast.unparse(alias) for name, alias in full if name not in names)
                yield (
                    node,
                    "; ".join([*modules, *[f"from {names.get(module, module) or '.'} import {rest}"] * bool(rest)]),
                )
        elif isinstance(node, ast.Attribute) and dotted(node) in spelled_out:
            yield node, names[dotted(node)]
        elif named := _named_by_a_string(node):
            value = str(named[0].value)
            for old in sorted(names, key=len, reverse=True):
                is_whole = value == old and named[1] in {*_TAKE_A_MODULE, "multiple"}
                if is_whole or (value.startswith(f"{old}.") and not f"{value}.".startswith(f"{names[old]}.")):
                    yield named[0], repr(names[old] + value[len(old) :])
                    break


def _import(module: str, name: str | None) -> str:
    package, _, last = module.rpartition(".")
    if name is None or name == module:
        return f"import {module}"
    return f"from {package} import {last}" if name == last else f"import {module} as {name}"


def _bare(module: str) -> str | None:
    return None if "." in module else module


def _absolute(node: ast.ImportFrom, path: str) -> str:
    if not node.level:
        return node.module or ""
    package = module_of(path.removesuffix(".py") + "_.py").split(".")[: -node.level]
    return ".".join([*package, *filter(None, [node.module])])


def _named_by_a_string(node: ast.AST) -> tuple[ast.Constant, str] | None:
    """As in `patch("a.b")` or `[python, "-m", "a"]`: the string, and what takes it."""
    if isinstance(node, ast.Call) and node.args and isinstance(first := node.args[0], ast.Constant):
        callee = dotted(node.func).rpartition(".")[2]
        if isinstance(first.value, str) and callee in _TAKE_A_MODULE | _TAKE_AN_ATTRIBUTE:
            return first, callee
    if isinstance(node, ast.List | ast.Tuple):
        for flag, name in zip(node.elts, node.elts[1:], strict=False):
            if isinstance(flag, ast.Constant) and flag.value == "-m" and isinstance(name, ast.Constant):
                return name, "run_module"
    return None
