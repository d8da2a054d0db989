"""Tests that do not run the code under test, and what they run in its place."""

from __future__ import annotations

import ast
import difflib
import functools
from collections import defaultdict

from auditor.checks.inquiry import Inquiry
from auditor.checks.model import Flaw
from auditor.checks.outline import DYNAMIC_IMPORTS, Definition, Function
from auditor.checks.static.tapping import Subject
from auditor.checks.usage import Usage, is_fixture

_CONSTRUCTORS = {"__init__", "__new__", "__post_init__"}
_ABOUT_A_MODULE = {"__file__", "__name__", "__doc__", "__path__", "__spec__"}
# Through these a test can use the sources without naming them, or run them unmeasured.
_INDIRECT = {"exec", "eval", "run_path", "spec_from_file_location", "getfixturevalue", "getattr", *DYNAMIC_IMPORTS}
_SMALLEST_COPY = 30  # syntax nodes; any two shorter functions look alike
_LIKENESS = 0.9


class SubjectCheck:
    def __init__(self, inquiry: Inquiry, reaching_files: set[str]) -> None:
        self._inquiry = inquiry
        self._reaching_files = reaching_files
        self._definitions: dict[str, list[tuple[str, Definition]]] = defaultdict(list)
        for path, outline in inquiry.outlines.sources.items():
            for statement in outline.statements:
                if isinstance(statement, Definition):
                    self._definitions[statement.name].append((path, statement))
        self._module_names = {name for path in inquiry.outlines.sources for name in path[:-3].split("/")}
        self._mentions_mocks = any(map(inquiry.project.mentions, (b"patch", b"Mock", b"mock")))
        self._original = functools.cache(self._find_original)

    def bypasses_sources(self, index: int) -> Flaw | None:
        """Where the subject is all the sources. A test of a constant or of a bare class runs no line, and is fine."""
        seen = self._inquiry.seen[index]
        only_constructs = self._mentions_mocks and _CONSTRUCTORS.issuperset(f.name for f in seen.functions)
        if not seen.sees_code or seen.runs_script or (seen.functions and not only_constructs):
            return None
        usage = self._inquiry.usage(index)
        if usage is None:
            return None
        uses_data = any(self._is_data(reference, usage) for reference in usage.references)
        replaced = {name for name in usage.patched if self._is_defined_but_not_run(name, index)}
        if names := replaced & usage.called or (set() if uses_data or seen.functions else replaced):
            return _mocked(names)
        if seen.functions or uses_data:
            return None
        return self._copied(usage, None) or (None if usage.called & _INDIRECT else self._not_called(index, None))

    def bypassed(self, index: int, subject: Subject) -> Flaw:
        """Why a test that is known not to call a named subject does not."""
        usage = self._inquiry.usage(index) or Usage()
        names = subject.names | {function.name for function in subject.functions}
        if replaced := usage.patched & names:
            return _mocked(replaced)
        return self._copied(usage, names) or self._not_called(index, subject)

    def stand_in(self, index: int, subject: Subject) -> Flaw | None:
        """What a test checks instead, where it calls the subject and disregards the result."""
        flaw = self.bypassed(index, subject)
        return flaw if flaw.code in ("subject-mocked", "subject-copied") else None

    def _is_data(self, reference: tuple[str, ...], usage: Usage) -> bool:
        """Whether it may bring the sources' work into a test without a line of them running there."""
        for name in reference:
            definitions = [node for _, node in self._definitions.get(name, ())]
            if definitions and all(isinstance(node, Function) and not node.decorator_list for node in definitions):
                has_run = not self._inquiry.observations.ever_run.isdisjoint(definitions)
                return has_run and name in usage.called and name not in usage.patched
            if name not in self._module_names:
                return name not in _ABOUT_A_MODULE
        return False

    def _is_defined_but_not_run(self, name: str, index: int) -> bool:
        inner = {node for _, definition in self._definitions.get(name, ()) for node in (definition, *definition.body)}
        return bool(inner) and inner.isdisjoint(self._inquiry.seen[index].functions)

    def _copied(self, usage: Usage, names: set[str] | None) -> Flaw | None:
        for path, helper in usage.helpers:
            original = self._original(helper) if helper.name in usage.called and not is_fixture(helper) else None
            if original and (names is None or original[1].name in names):
                home, real = original
                evidence = f"It calls {helper.name} of {path}; the real one is at {home}:{real.lineno}."
                reason = f"tests a copy of {real.name}, not the real one"
                return Flaw("subject-copied", reason, evidence, path, helper.lineno)
        return None

    def _find_original(self, helper: Definition) -> tuple[str, Definition] | None:
        shape = _shape(helper)
        outermost = [
            (path, node)
            for path, outline in self._inquiry.outlines.sources.items()
            for node in outline.body
            if isinstance(node, Definition) and isinstance(node, ast.ClassDef) == isinstance(helper, ast.ClassDef)
        ]
        for path, node in outermost:
            if node.name.strip("_") == helper.name.strip("_"):
                return path, node
        for path, node in outermost if len(shape) >= _SMALLEST_COPY else ():
            matcher = difflib.SequenceMatcher(None, shape, _shape(node), autojunk=False)
            if all(measure() > _LIKENESS for measure in (matcher.real_quick_ratio, matcher.quick_ratio, matcher.ratio)):
                return path, node
        return None

    def _not_called(self, index: int, subject: Subject | None) -> Flaw:
        what = " or ".join(sorted(subject.names)) if subject else "the code under test"
        if self._inquiry.cases[index].file not in self._reaching_files:
            return Flaw("subject-not-imported", f"is in a file that never imports {what}, directly or otherwise")
        return Flaw("subject-not-called", f"never calls {what}")


def _mocked(names: set[str]) -> Flaw:
    name = min(names)
    return Flaw("subject-mocked", f"replaces {name} with a mock, and so checks the mock and not the real {name}")


def _shape(definition: Definition) -> list[str]:
    body = definition.body[1:] if ast.get_docstring(definition) else definition.body
    nodes = (node for statement in body for node in ast.walk(statement))
    return [type(node).__name__ for node in nodes if not isinstance(node, ast.expr_context)]
