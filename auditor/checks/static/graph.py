"""The import graph: how each test file leads to the code under test, joined with what really ran."""

from __future__ import annotations

import ast
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from auditor.checks.inquiry import Inquiry
from auditor.checks.outline import Outline, Outlines
from auditor.core import Finding, ImportEdge, ImportGraph

Via = Literal["import", "conftest", "importlib", "subprocess", "run"]

_STRING = r"""["']([\w.]+)["']"""
_BY_NAME: list[tuple[Via, re.Pattern[str]]] = [
    ("importlib", re.compile(rf"(?:import_module|importorskip|__import__|run_module)\(\s*{_STRING}")),
    ("subprocess", re.compile(r"""-m(?:["'],\s*["']| +)([\w.]+)""")),
]
_PLUGINS = re.compile(r"^pytest_plugins\s*=\s*([\[(][^\])]*|.*)", re.MULTILINE)
_SCRIPT = re.compile(r"""([\w-]+\.py)["']""")
_STARTS_PROCESS = re.compile(r"subprocess|os\.system")
_LOADS_FILE = re.compile(r"spec_from_file_location|run_path|SourceFileLoader")
_MOST_NAMED = 20


def import_graph(inquiry: Inquiry) -> tuple[ImportGraph, set[str]]:
    """The graph, and the test files from which it leads to a source."""
    outlines, observations = inquiry.outlines, inquiry.observations
    ran: dict[str, set[str]] = {case.file: set() for case in inquiry.cases if case.file}
    for case, seen in zip(inquiry.cases, inquiry.seen, strict=True):
        ran.get(case.file or "", set()).update(seen.files)
    links: dict[str, dict[str, Via]] = defaultdict(dict)
    pending = [path for path in ran if path in outlines]
    for path in pending:
        links[path] = dict.fromkeys((c for c in outlines.conftests(path) if outlines[c].body), "conftest")
    visited = set(pending)
    while pending:
        path = pending.pop()
        for target, via in _links(outlines, outlines[path]):
            if target != path:
                links[path].setdefault(target, via)
        pending += [target for target in links[path] if target not in visited]
        visited.update(links[path])
    for test, files in ran.items():
        links[test] |= dict.fromkeys(sorted(files - _closure(links, test)), "run")
    closures = {path: _closure(links, path) for path in {*links, *(t for found in links.values() for t in found)}}
    edges = [
        ImportEdge(source, target, via, any(source in closures[t] and closures[target] & ran[t] for t in ran))
        for source in sorted(links)
        for target, via in sorted(links[source].items())
    ]
    reached = observations.files_run | (set() if observations.is_complete else visited)
    unreached = [path for path, outline in outlines.sources.items() if path not in reached and _has_code(outline)]
    reaching = {test for test in ran if not closures[test].isdisjoint(outlines.sources)}
    return ImportGraph(sorted(ran), sorted(outlines.sources), edges, sorted(unreached)), reaching


def unreached_findings(graph: ImportGraph) -> Iterator[Finding]:
    if paths := graph.unreached:
        more = [f"and {len(paths) - _MOST_NAMED} more"] if len(paths) > _MOST_NAMED else []
        yield Finding(
            code="subject-not-imported",
            severity="note",
            message=f"No test reaches {paths[0] if len(paths) == 1 else f'{len(paths)} modules'}.",
            file=paths[0],
            evidence=", ".join(paths[:_MOST_NAMED] + more) if len(paths) > 1 else None,
            remedy="Test it, or leave it out with --source.",
        )


def _links(outlines: Outlines, outline: Outline) -> Iterator[tuple[str, Via]]:
    path, text = outline.path, outline.source.text
    for _, binding in outline.imports:
        if target := outlines.resolve(binding, path):
            yield target[0], "import"
    package = posixpath.dirname(path.removesuffix("/__init__.py")) + "/__init__.py"
    if path in outlines.sources and package in outlines.sources and outlines[package].body:
        yield package, "import"
    for via, pattern in _BY_NAME:
        for name in pattern.findall(text):
            module = (via == "subprocess" and outlines.module(f"{name}.__main__", path)) or outlines.module(name, path)
            if module:
                yield module, via
    for name in re.findall(_STRING, " ".join(_PLUGINS.findall(text))):
        if module := outlines.module(name, path):
            yield module, "conftest"
    if _LOADS_FILE.search(text) or _STARTS_PROCESS.search(text):
        scripts = set(_SCRIPT.findall(text))
        for source in outlines.sources:
            if posixpath.basename(source) in scripts:
                yield source, "importlib" if _LOADS_FILE.search(text) else "subprocess"


def _closure(links: dict[str, dict[str, Via]], start: str) -> set[str]:
    found, pending = {start}, [start]
    while pending:
        new = links.get(pending.pop(), {}).keys() - found
        found |= new
        pending += new
    return found


def _has_code(outline: Outline) -> bool:
    return outline.tree is None or len(outline.body) > (ast.get_docstring(outline.tree) is not None)
