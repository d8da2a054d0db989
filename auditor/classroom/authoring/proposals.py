"""Mutants of a reference as named bugs: which to offer first, and their text for `task.toml`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from auditor.classroom.authoring.toml_text import toml_comment, toml_key, toml_list, toml_string
from auditor.classroom.packets.format import Edit
from auditor.classroom.packets.model import Packet
from auditor.core import Mutant, OperatorNote

# Slips that an ordinary example misses come first. A function that does nothing is nobody's mistake.
_SUBTLE_FAMILIES = ("boundary", "omission", "off-by-one", "order")
_BLUNT_OPERATORS = ("empty-body", "negate-condition", "flip-equality", "flip-membership", "flip-identity", "drop-not")
_LONGEST_COMMENT = 200


@dataclass(frozen=True)
class Proposal:
    mutant: Mutant
    note: OperatorNote
    edit: Edit
    counterexamples: Mapping[str, str]  # by behaviour; the first is the one that the bug is about


def in_order_of_promise(packet: Packet, mutants: Sequence[Mutant]) -> Iterator[tuple[Mutant, str]]:
    """Each mutant that breaks a rule, with the behaviour that it is about. Those with the fewest bugs go first."""
    pending = [
        (mutant, behaviour)
        for mutant in mutants
        for behaviour in packet.behaviours
        if behaviour in packet.specific(mutant.breaks or ())
    ]
    bugs = Counter(bug.breaks[0] for bug in packet.bugs.values())

    def rank(pair: tuple[Mutant, str]) -> tuple[int, ...]:
        mutant, behaviour = pair
        family = (*_SUBTLE_FAMILIES, mutant.family).index(mutant.family)
        return mutant.operator in _BLUNT_OPERATORS, bugs[behaviour], len(packet.specific(mutant.breaks or ())), family

    while pending:
        chosen, behaviour = min(pending, key=rank)
        yield chosen, behaviour
        bugs[behaviour] += 1
        pending = [pair for pair in pending if pair[0] is not chosen]


def edit_between(path: str, before: bytes, after: bytes) -> Edit | None:
    """The changed lines, with as many around them as it takes to occur once. None if TOML cannot hold them."""
    try:
        old, new = (re.findall(r".*\n|.+", data.decode().replace("\r\n", "\n")) for data in (before, after))
    except UnicodeDecodeError:
        return None
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    whole, wanted = "".join(old), "".join(new)
    while True:  # At the latest, the whole file will do.
        spans = ["".join(lines[head : len(lines) - tail]) for lines in (old, new)]
        for find, replace in ([span.strip() for span in spans], spans):
            if whole.count(find) == 1 and whole.replace(find, replace) == wanted:
                return Edit(find=find, replace=replace, file=path)
        head, tail = max(head - 1, 0), max(tail - 1, 0)


def as_toml(packet: Packet, proposals: Sequence[Proposal]) -> str:
    """To be added at the end of the packet's `task.toml`."""
    taken, lines = set(packet.bugs), []
    for proposal in proposals:
        mutant, edit = proposal.mutant, proposal.edit
        behaviour, counterexample = next(iter(proposal.counterexamples.items()))
        name = f"{behaviour.replace('_', '-')}-{mutant.operator}"
        while name in taken:
            name += f"-{mutant.id[:4]}"
        taken.add(name)
        title = packet.behaviours[behaviour].title.rstrip(".")
        texts = {
            "file": mutant.file,
            "find": edit.find,
            "replace": edit.replace,
            "hint": f"Test this rule at its edges, and compare exact results: {title}.",
            "lesson": proposal.note.lesson,
        }
        lines += [
            "",
            toml_comment(f"Line {mutant.line}: {counterexample}"[:_LONGEST_COMMENT]),
            f"[bugs.{toml_key(name)}]",
            f"title = {toml_string(f'{proposal.note.summary} ({title})')}",
            f"breaks = {toml_list(proposal.counterexamples)}",
            *(f"{key} = {toml_string(text)}" for key, text in texts.items()),
        ]
    return "".join(f"{line}\n" for line in lines)


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    """How many lines the two begin with alike."""
    return next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
