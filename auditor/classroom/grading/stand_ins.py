"""A candidate's source files, edited so that the reference answers for the public names.

The edits are on disk and need nothing else, so they hold in a subprocess and for a module loaded by its path.
"""

from __future__ import annotations

import ast
from collections.abc import Mapping

from auditor.classroom.grading.prepared import Modules, PreparedTask
from auditor.classroom.grading.submission import modules_of
from auditor.classroom.packets.model import Files
from auditor.project import Project, SourceFile

Aliases = Mapping[str, Mapping[str, str]]  # by file: its globals that are a public name, as "package.module:name"


class StandIns:
    def __init__(self, prepared: PreparedTask, project: Project, aliases: Aliases) -> None:
        task, sources = prepared.packet.task, modules_of(project)
        self._runtime = prepared.stand_in
        self._names = {path: dict(names) for path, names in aliases.items() if names}
        for entry in task.public:
            module, _, name = entry.partition(":")
            if module in sources:
                self._names.setdefault(sources[module].path, {})[name] = entry
        mains = [f"{task.cli}.__main__", task.cli] if task.cli else []
        self._their_main = next((sources[name].path for name in mains if name in sources), None)
        self._our_main = next((name for name in mains if name in prepared.reference), None)
        self._sources = [
            (source, _places(source))
            for source in project.sources
            if source.path in self._names or source.path == self._their_main
        ]

    def files(self, modules: Modules) -> Files:
        edited = {}
        for source, (top, bottom) in self._sources:
            main = names = ""
            if source.path == self._their_main:
                main = f"\nif __name__ == '__main__': {self._call('run_main', f'{modules!a}, {self._our_main!a}')}\n"
            if source.path in self._names:
                names = f"\n{self._call('bind', f'globals(), {modules!a}, {self._names[source.path]!a}')}\n"
            text = source.text
            edited[source.path] = (text[:top] + main + text[top:bottom] + names + text[bottom:]).encode(source.encoding)
        return edited

    def _call(self, function: str, arguments: str) -> str:
        """One expression, which leaves no name behind in the module."""
        load = f"__import__('builtins').exec(__import__('marshal').loads({self._runtime!a}), n) or n"
        return f"(lambda n: {load})({{'__name__': 'stand_in'}})[{function!a}]({arguments})"


def _places(source: SourceFile) -> tuple[int, int]:
    """The offsets after what must come first in a module, and before the block that runs it as a script."""
    end = len(source.text)
    try:
        body = ast.parse(source.text).body
    except (SyntaxError, ValueError, RecursionError):  # The grading interpreter may be newer than ours.
        return end, end
    starts = [*source.line_starts, end]
    top = 0
    for node in body:
        is_docstring = node is body[0] and isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if is_docstring or (isinstance(node, ast.ImportFrom) and node.module == "__future__"):
            top = starts[node.end_lineno or node.lineno]
    if not top and body:  # The first two lines may declare the encoding.
        top = starts[min(each.lineno for each in (body[0], *getattr(body[0], "decorator_list", ()))) - 1]
    is_script = bool(body) and isinstance(body[-1], ast.If) and "'__main__'" in ast.dump(body[-1].test)
    return top, starts[body[-1].lineno - 1] if is_script else end
