"""The same case, run more than once under different names."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from auditor.checks.inquiry import Inquiry
from auditor.checks.outline import Function, TestFunction
from auditor.checks.runtime.sabotage import Reaction
from auditor.worker.shared import last_name


class _Body(NamedTuple):
    text: str  # without its name, docstring, comments and marks
    unused: set[str]  # the arguments that it never looks at


def find_repeats(inquiry: Inquiry, reactions: Mapping[int, Reaction], by_chance: Iterable[int]) -> list[list[int]]:
    """Tests with the same code and values, or that make the same checks of the same calls of a named subject."""
    groups: dict[Hashable, list[int]] = defaultdict(list)
    bodies: dict[str, _Body | None] = {}
    drawing = set(by_chance)
    for index in inquiry.passing:
        case, seen, reaction = inquiry.cases[index], inquiry.seen[index], reactions.get(index)
        group = case.place[0]
        if reaction and reaction.calls and seen.checks and all(check.digest for check in seen.checks):
            groups[reaction.calls, frozenset(check.digest for check in seen.checks)].append(index)
        if group not in bodies:
            function = inquiry.outlines.test_function(case.file, group)
            bodies[group] = _body(function) if function else None
        if (body := bodies[group]) and index not in drawing and seen.sees_checks:
            values = {name: digest for name, digest in seen.parameters.items() if name not in body.unused}
            if all(values.values()):
                groups[group.rpartition("::")[0], body.text, *sorted(values.items())].append(index)
    return _joined(group for group in groups.values() if len(group) > 1)


def find_red_repeats(inquiry: Inquiry, tests: Iterable[int]) -> list[list[int]]:
    """Red tests are not watched, so their code, their values and their way of failing must tell."""
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for index in sorted(tests):
        case = inquiry.cases[index]
        if function := inquiry.outlines.test_function(case.file, case.place[0]):
            body = _body(function)
            groups[body.text, "" if body.unused else case.key["arguments"], case.message].append(index)
    return [group for group in groups.values() if len(group) > 1]


def _body(function: TestFunction) -> _Body:
    node = function.node
    body = node.body[1:] if ast.get_docstring(node) else node.body
    arguments = {argument.arg for argument in (*node.args.args, *node.args.kwonlyargs)} - {"self"}
    marks = [mark for mark in node.decorator_list if last_name(getattr(mark, "func", mark)) != "parametrize"]
    used = {last_name(part) for statement in body for part in ast.walk(statement)} if arguments else set()
    unused = arguments - used if arguments <= _direct_parameters(node) and "locals" not in used else set()
    defaults = [value for value in (*node.args.defaults, *node.args.kw_defaults) if value]
    return _Body("\n".join([*sorted(arguments - unused), *map(ast.dump, [*defaults, *marks, *body])]), unused)


def _direct_parameters(node: Function) -> set[str]:
    """Those that no fixture takes first."""
    names: set[str] = set()
    for mark in node.decorator_list:
        is_parametrize = isinstance(mark, ast.Call) and last_name(mark.func) == "parametrize" and mark.args
        if is_parametrize and isinstance(mark, ast.Call) and all(word.arg != "indirect" for word in mark.keywords):
            texts = (str(part.value) for part in ast.walk(mark.args[0]) if isinstance(part, ast.Constant))
            names.update(name.strip() for text in texts for name in text.split(","))
    return names


def _joined(groups: Iterable[list[int]]) -> list[list[int]]:
    home: dict[int, frozenset[int]] = {}
    for group in groups:
        members = frozenset(group).union(*{home[index] for index in group if index in home})
        home |= dict.fromkeys(members, members)
    return sorted(map(sorted, set(home.values())))
