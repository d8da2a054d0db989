"""Which tests may depend on chance, and so deserve more runs than the rest."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from auditor.checks.inquiry import Inquiry
from auditor.checks.outline import Definition, Outline, statements
from auditor.worker.shared import last_name

_WORDS = {"random", "secrets", "urandom", "uuid1", "uuid4", "default_rng", "getpid", "id", "Thread"}
_WORDS |= {"time", "time_ns", "perf_counter", "perf_counter_ns", "monotonic", "monotonic_ns", "now", "utcnow"}
_WORDS |= {"choice", "choices", "randint", "randrange", "getrandbits", "shuffle", "sample", "uniform"}
_MENTION = re.compile(r"random|secrets|uuid|getpid|\btime\b|now\(|\bid\(|Thread")
_SET_MENTION = re.compile(r"""\bset\(|\bhash\(|\{\s*["'][^:{}]*\}|\{[^:{}]* for """)
_KEEPS_ORDER = {"list", "tuple", "iter", "join", "enumerate", "zip", "str", "repr"}


@dataclass
class Chance:
    each_run: list[int] = field(default_factory=list)  # a repeat in the same process may differ
    each_process: list[int] = field(default_factory=list)  # what they draw at import differs only in another
    hash_order: list[int] = field(default_factory=list)  # they may see the order of a set


def find_chance(inquiry: Inquiry, indexes: list[int]) -> Chance:
    chance, outlines = Chance(), inquiry.outlines
    random_functions = {d for outline in outlines.sources.values() for d in _marked(outline, _MENTION, _draws)}
    ordering = {d for outline in outlines.sources.values() for d in _marked(outline, _SET_MENTION, _orders_a_set)}
    ordering |= {d for outline in outlines.suite.values() for d in _marked(outline, _SET_MENTION, _orders_a_set)}
    mentioning = {path for path, outline in outlines.suite.items() if _MENTION.search(outline.source.text)}
    mentioning |= {path for path, outline in outlines.suite.items() if not ordering.isdisjoint(outline.statements)}
    helpers_mention = bool(mentioning - {case.file for case in inquiry.cases})
    for index in indexes:
        functions = inquiry.seen[index].functions
        usage = inquiry.usage(index) if helpers_mention or inquiry.cases[index].file in mentioning else None
        if functions & random_functions or (usage and usage.words & _WORDS):
            chance.each_run.append(index)
        if usage and usage.early_words & _WORDS - {"id"} and not usage.words & {"seed", "Random"}:
            chance.each_process.append(index)
        if functions & ordering or (usage and any(helper in ordering for _, helper in usage.helpers)):
            chance.hash_order.append(index)
    return chance


def _marked(outline: Outline, mention: re.Pattern[str], has_mark: Callable[[Definition], bool]) -> list[Definition]:
    text, starts = outline.source.text, [*outline.source.line_starts, None]
    if not mention.search(text):
        return []
    return [
        f
        for f in outline.functions
        if mention.search(text[starts[f.lineno - 1] : starts[f.end_lineno or 0]]) and has_mark(f)
    ]


def _draws(function: Definition) -> bool:
    return any(last_name(node) in _WORDS - {"id"} for node in ast.walk(function))


def _orders_a_set(function: Definition) -> bool:
    assignments = (statement for statement in statements(function.body) if isinstance(statement, ast.Assign))
    sets = {last_name(assignment.targets[0]) for assignment in assignments if _is_set(assignment.value)}
    for node in ast.walk(function):
        if isinstance(node, ast.Call):
            name = last_name(node.func)
            ordered = node.args if name in _KEEPS_ORDER else [getattr(node.func, "value", node)] * (name == "pop")
            if name == "hash":
                return True
        else:
            ordered = [loop.iter for loop in node.generators] if isinstance(node, ast.ListComp) else []
        if any(_is_set(value) or (isinstance(value, ast.Name) and value.id in sets) for value in ordered):
            return True
    return False


def _is_set(value: ast.expr) -> bool:
    return isinstance(value, ast.Set | ast.SetComp) or last_name(getattr(value, "func", value)) in ("set", "frozenset")
