"""Evidence that an open-ended task was done: the tests run a fair amount of code, and it is about the task.

No run can tell whether a free design meets its brief. That is left to a person, so this is only a floor, and low.
Words are a guess, and fail nobody: where they speak of something else, a person decides.
"""

from __future__ import annotations

import ast
import builtins
import functools
import keyword
import math
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from auditor.classroom.grading.facts import Facts
from auditor.classroom.grading.measures import Answer
from auditor.classroom.packets.model import Packet
from auditor.core import SourceReport, plural

_SHARE_OF_REFERENCE = 0.2
_MOST_NEEDED = 7  # operations, however large the reference is
_TERMS_PER_WORD = 0.3  # by weight, in the tested code
_PLENTY_OF_TERMS = 12  # enough, however wordy the code is
_FEWEST_TERMS = 25  # With fewer, an honest design could easily miss them all.
_STEM = 5
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_OPERATIONS = (ast.Call, ast.Compare, ast.BinOp, ast.BoolOp, ast.Subscript, ast.AugAssign, ast.Raise)
_BRANCHES = (ast.If, ast.IfExp, ast.For, ast.AsyncFor, ast.While, ast.comprehension, ast.match_case, ast.ExceptHandler)
# Words of any program and any brief.
_COMMON = """
about after all also and another any append are args ask assert back bad before between bool but call can cannot check
choice class code collections could count data def default design dict does each elif else empty end error every except
exception false few file find first float for found from function get give given has have how import init input int into
invalid isinstance item its join keep last least len let library like line list long make many max may min more most
much must name need never new next none not nothing now number object off one only open other our out over own part path
plain python raise range rather read real result return run same say see self set should small some sorted start str
string take test text than that the their them then there these they thing this those through too true tuple two type
under until use value want was way were what when where whether which while who why will with within without would write
yield you your artifacts docstring earn show sign task term
add almost already author brief bug command defend easy either example fast four full green hand here judge junit just
like little look matter mock notice often once option pass person place placeholder plant pytest readme report review
round short silent six size skip standard still three well work xml
"""
_PYTHON = {*keyword.kwlist, *(name for each in (builtins, str, list, dict, set) for name in dir(each))}


@dataclass(frozen=True)
class _Unit:
    """A statement at the top of a module: mostly a function or a class."""

    name: str
    uses: frozenset[str]
    stems: frozenset[str]
    operations: int


def job_done(packet: Packet, facts: Facts) -> Answer:
    reference = [unit for data in packet.solution.values() for unit in _units(_text(data), missed=())]
    needed = min(math.ceil(_SHARE_OF_REFERENCE * sum(unit.operations for unit in reference)), _MOST_NEEDED)
    units = [unit for file in facts.files for unit in _units(file.text, _unreached(file))]
    if not facts.sound:
        return Answer(False, "No sound test shows the code at work.", "Write tests that check what the code does.")
    if (total := sum(unit.operations for unit in units)) < needed:
        evidence = f"The tests run {plural(total, 'operation')} of the solution, and the task takes at least {needed}."
        return Answer(False, evidence, "Build what the brief asks for, and test it.")
    terms = _terms(packet)
    if len(terms) >= _FEWEST_TERMS and (total := sum(unit.operations for unit in _about(terms, units))) < needed:
        return Answer(None, "The tested code hardly uses the task's terms, so it may be about something else.")
    return Answer(True, f"The tests run {plural(total, 'operation')} of code for the task; {needed} are needed.")


def _terms(packet: Packet) -> dict[str, int]:
    """With their weights. Those of the title and topic count double, as do those of both the text and the reference."""
    task = packet.task
    told = _stems(" ".join([packet.brief, *task.prompts]))
    built = _stems(" ".join(map(_text, packet.solution.values())))
    central = _stems(f"{task.title} {task.topic}") | told & built
    return {stem: 1 + (stem in central) for stem in central | told | built}


def _about(terms: dict[str, int], units: list[_Unit]) -> list[_Unit]:
    """Those that use the terms, and whatever they lean on. None where the code as a whole speaks of other things."""

    def weight(stems: Iterable[str]) -> int:
        return sum(terms.get(stem, 0) for stem in stems)

    spoken = frozenset().union(*(unit.stems for unit in units if unit.operations))
    if weight(spoken) < min(max(_TERMS_PER_WORD * len(spoken), 3), _PLENTY_OF_TERMS):
        return []
    chosen = {index for index, unit in enumerate(units) if weight(unit.stems) >= 2}
    added = chosen
    while added:
        used = frozenset().union(*(units[index].uses for index in added))
        added = {index for index, unit in enumerate(units) if unit.name in used} - chosen
        chosen = chosen | added
    return [units[index] for index in chosen]


def _unreached(file: SourceReport) -> Collection[int]:
    return set(file.missed_lines) if file.covered_lines else range(len(file.text) + 2)


def _units(text: str, missed: Collection[int]) -> Iterator[_Unit]:
    try:
        body = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError):
        return
    lines = re.split(r"\r\n?|\n", text)
    for node in body:
        uses = frozenset(getattr(part, "id", None) or getattr(part, "attr", "") for part in ast.walk(node)) - {""}
        stems = _stems(" ".join(lines[node.lineno - 1 : node.end_lineno]))
        yield _Unit(getattr(node, "name", ""), uses, stems, _operations(node, missed))


def _operations(top: ast.AST, missed: Collection[int]) -> int:
    """In the functions' bodies, since what runs on import shows nothing of the tests."""
    count, pending = 0, [(top, False)]
    while pending:
        node, is_inside = pending.pop()
        if isinstance(node, ast.stmt) and node.lineno in missed:
            continue
        count += is_inside and isinstance(node, _OPERATIONS + _BRANCHES)
        parts: Iterable[ast.AST] = ast.iter_child_nodes(node)
        if isinstance(node, _FUNCTIONS):
            parts, is_inside = node.body if isinstance(node.body, list) else [node.body], True
        if not isinstance(node, ast.Raise):  # The wording of a refusal is no work.
            pending += [(part, is_inside) for part in parts]
    return count


def _stems(text: str) -> frozenset[str]:
    """Of the words that could tell one subject from another."""
    names = (name for name in re.findall(r"\w+", text) if name not in _PYTHON)
    words = (word.lower() for name in names for word in _WORD.findall(name) if len(word) > 2)
    return frozenset(map(_stem, words)) - _common_stems()


@functools.cache
def _common_stems() -> frozenset[str]:
    return frozenset(map(_stem, _COMMON.split()))


def _stem(word: str) -> str:
    return re.sub(r"(?<=...)(ing|ies|ed|es|e|(?<!s)s|y)$", "", word)[:_STEM]


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace")
