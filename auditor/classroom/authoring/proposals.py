"""Wrong code as named bugs: which to offer first, and their text for `task.toml`."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from auditor.classroom.authoring.toml_text import toml_comment, toml_fields, toml_key, toml_string, toml_text
from auditor.classroom.grading.hidden_checks import Checked
from auditor.classroom.packets.format import Bug, Edit
from auditor.classroom.packets.model import Files, Packet
from auditor.core import Mutant, OperatorNote, shared_length
from auditor.worker.protocol.orders import Place

# Slips that an ordinary example misses come first. A function that does nothing is nobody's mistake.
_SUBTLE_FAMILIES = ("boundary", "omission", "off-by-one", "order")
_BLUNT_OPERATORS = ("empty-body", "negate-condition", "flip-equality", "flip-membership", "flip-identity", "drop-not")
_LONGEST_COMMENT = 200
_KEYS = ("title", "breaks", "file", "find", "replace", "edits", "hint", "untrusted")


@dataclass(frozen=True)
class Proposal:
    name: str
    bug: Bug
    comment: str  # for the instructor
    killers: frozenset[Place]  # the cases of the hidden checks that fail


def from_mutant(
    packet: Packet, mutant: Mutant, note: OperatorNote, edit: Edit, behaviour: str, checked: Checked
) -> Proposal:
    title = packet.behaviours[behaviour].title.rstrip(".")
    bug = Bug(
        title=f"{note.summary} ({title})",
        breaks=_breaks(packet, behaviour, checked),
        file=edit.file,
        find=edit.find,
        replace=edit.replace,
        hint=f'Look again at "{title}". {" ".join(note.lesson.split())}',
    )
    comment = f"Line {mutant.line}: {checked.counterexamples[behaviour]}"
    return Proposal(f"{behaviour.replace('_', '-')}-{mutant.operator}", bug, comment, frozenset(checked.failures))


def whole_version(packet: Packet, name: str, title: str, files: Files, checked: Checked, origin: str) -> Proposal:
    """A file that differs little from the reference's becomes an edit."""
    behaviour = next(each for each in checked.counterexamples if not packet.behaviours[each].composite)
    rule = packet.behaviours[behaviour].title.rstrip(".")
    edits, texts = [], {}
    for path, data in files.items():
        before = packet.solution.get(path)
        edit = edit_between(path, before, data) if before and data != before else None
        if edit and len(edit.find) + len(edit.replace) < len(data):
            edits.append(edit)
        elif data != before:
            texts[path] = data.decode()
    bug = Bug(
        title=f"{title} ({rule})",
        breaks=_breaks(packet, behaviour, checked),
        hint=f'Look again at "{rule}". Test its edges and its unusual cases, and compare exact results.',
        edits=tuple(edits),
        files=texts,
    )
    slug = re.sub(r"[\W_]+", "-", in_words(name).lower()).strip("-") or "bug"
    return Proposal(slug, bug, f"{origin}: {checked.counterexamples[behaviour]}", frozenset(checked.failures))


def in_words(name: str) -> str:
    """`offByOne`, `off_by_one` and `off-by-one` are all "Off by one"."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z\d])|[\W_]+", " ", name).split()
    text = " ".join(word if word.isupper() and len(word) > 1 else word.lower() for word in words)
    return text[:1].upper() + text[1:]


def _breaks(packet: Packet, first: str, checked: Checked) -> tuple[str, ...]:
    return first, *sorted(packet.specific(checked.counterexamples) - {first})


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
    head = shared_length(old, new)
    tail = shared_length(old[head:][::-1], new[head:][::-1])
    whole, wanted = "".join(old), "".join(new)
    while True:  # At the latest, the whole file will do.
        spans = ["".join(lines[head : len(lines) - tail]) for lines in (old, new)]
        for find, put in ([span.strip() for span in spans], spans):
            if whole.count(find) == 1 and whole.replace(find, put) == wanted:
                return Edit(find=find, replace=put, file=path)
        head, tail = max(head - 1, 0), max(tail - 1, 0)


def distinct(packet: Packet, proposals: Iterable[Proposal]) -> list[Proposal]:
    """With names and titles that no other bug of the packet has."""
    names, titles, found = set(packet.bugs), {bug.title for bug in packet.bugs.values()}, []
    for each in proposals:
        name, title = unused(each.name, names, "-"), unused(each.bug.title, titles, ", no. ")
        found.append(Proposal(name, replace(each.bug, title=title), each.comment, each.killers))
    return found


def unused(name: str, taken: set[str], separator: str) -> str:
    """Numbered if need be, and taken from then on."""
    numbered = (f"{name}{separator}{number}" for number in itertools.count(2))
    taken.add(chosen := next(each for each in itertools.chain([name], numbered) if each not in taken))
    return chosen


def as_toml(proposals: Sequence[Proposal]) -> str:
    """To be added at the end of the packet's `task.toml`."""
    lines = []
    for proposal in proposals:
        bug, table = proposal.bug, f"bugs.{toml_key(proposal.name)}"
        if len(bug.edits) == 1:
            bug = replace(bug, file=bug.edits[0].file, find=bug.edits[0].find, replace=bug.edits[0].replace, edits=())
        lines += ["", toml_comment(proposal.comment[:_LONGEST_COMMENT]), f"[{table}]", *toml_fields(bug, _KEYS)]
        lines += [f"files.{toml_string(path)} = {toml_text(text)}" for path, text in bug.files.items()]
    return "".join(f"{line}\n" for line in lines)
