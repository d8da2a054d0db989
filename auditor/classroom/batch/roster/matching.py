"""Whose a hand-in is. Only an exact match counts, since a guess would give one student the mark of another."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict

from auditor.classroom.batch.entry import Entry, Person
from auditor.classroom.batch.roster.reading import Roster, Student
from auditor.classroom.batch.roster.systems import squashed


class Directory:
    def __init__(self, roster: Roster) -> None:
        self._platform = roster.system.platform
        self._index: defaultdict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in roster.students:
            keys = {("key", _folded(key)) for key in (*student.numbers, student.username, student.email)}
            keys |= {("own", student.own_id), ("name", _words(student.name)), ("group", _words(student.group))}
            for key in keys:
                if key[1]:
                    self._index[key].append(student)

    def owners(self, entry: Entry) -> list[tuple[Person, list[Student]]]:
        """Each author, with every student whom they may be."""
        if len(entry.people) == 1 and (members := self._members(entry)):
            return [(Person(member.name), [member]) for member in members]
        return [(person, self._candidates(person, entry.platform)) for person in entry.people or [Person()]]

    def _members(self, entry: Entry) -> list[Student]:
        name = _words(entry.people[0].name)
        is_also_a_person = self._find("name", name) or self._find("key", _folded(entry.people[0].name))
        return [] if is_also_a_person else self._find("group", name)

    def _candidates(self, person: Person, platform: str) -> list[Student]:
        if platform and platform == self._platform:
            # Moodle gives a group's folder the group's number, which may be some participant's too.
            name = _letters(person.name)
            return [each for each in self._find("own", person.id) if not each.group or _letters(each.name) in name]
        # Any other system's ids are internal, and could equal somebody's student number by chance.
        number = person.id if platform in ("", "gradescope") else ""
        by_key = self._find("key", *map(_folded, (number, person.username, person.email)))
        by_name = [
            student
            for student in self._find("name", _words(person.name))
            if not ((number and student.numbers) or (person.email and student.email))
            and not (person.username and student.username)
        ]
        if platform:
            return by_key or by_name
        folder = _folded(person.name)  # It may be named by anything.
        return list(dict.fromkeys([*by_key, *self._find("key", folder), *self._find("own", folder), *by_name]))

    def _find(self, kind: str, *keys: str) -> list[Student]:
        return list(dict.fromkeys(student for key in keys for student in self._index.get((kind, key), ())))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.casefold()).strip()


def _words(name: str) -> str:
    """In any order, as in `Last, First`, and without the marks that a file's name loses."""
    return " ".join(sorted(re.sub("['\u2019`]", "", re.sub(r"[_,.-]", " ", _folded(name))).split()))


def _letters(name: str) -> str:
    return squashed(unicodedata.normalize("NFD", name))
