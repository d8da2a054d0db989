"""How each course system's export is recognised, and which of its columns take a mark."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Assignment:
    place: int
    title: str
    maximum: str = ""  # as the roster writes it
    takes: str = ""  # what it holds instead of points


@dataclass(frozen=True)
class Head:
    """The top of a roster."""

    headings: Sequence[str]
    below: Sequence[Sequence[str]]  # the first few rows, each as long as the headings

    def place(self, *names: str) -> int | None:
        return next((place for place, heading in enumerate(self.headings) if squashed(heading) in names), None)


@dataclass(frozen=True)
class System:
    name: str
    needs: Sequence[str]  # squashed headings; "a|b" is either
    assignments: Callable[[Head], Iterator[Assignment]]
    own_id: str = ""  # the heading of the id that its downloads carry
    platform: str = ""  # as `Entry` has it


def squashed(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def is_points_possible(cells: Sequence[str]) -> bool:
    return "pointspossible" in map(squashed, cells)


def _canvas(head: Head) -> Iterator[Assignment]:
    possible = next(filter(is_points_possible, head.below), [""] * len(head.headings))
    for place, (heading, maximum) in enumerate(zip(head.headings, possible, strict=True)):
        is_total = re.search(r"(Current|Final|Override) (Score|Points|Grade)", heading, re.IGNORECASE)
        is_number = re.fullmatch(r"\d[\d.,\s']*", maximum)
        with_id = re.fullmatch(r"(.*?)\s*\(\d+\)", heading, re.DOTALL)
        if not is_total and (is_number or (with_id and not maximum)):
            yield Assignment(place, with_id[1] if with_id else heading, maximum)


def _moodle_worksheet(head: Head) -> Iterator[Assignment]:
    place, maximum = head.place("grade"), head.place("maximumgrade")
    assert place is not None
    stated = "" if maximum is None else next((row[maximum] for row in head.below if row[maximum]), "")
    yield Assignment(place, head.headings[place], stated, "" if head.place("scale") is None else "the words of a scale")


def _moodle(head: Head) -> Iterator[Assignment]:
    pattern = r"(?P<kind>[^:]+: )?(?P<title>.*?)(?: \((?P<form>Real|Percentage|Letter|Feedback)\))?"
    for place, match in _matching(head, pattern):
        kind, form = (match["kind"] or "").casefold(), (match["form"] or "").casefold()
        is_total = not kind and match["title"].casefold().endswith(" total")
        if (kind or form) and not is_total and "feedback" not in (form, kind.rstrip(": ")):
            yield Assignment(place, match["title"], takes="" if form in ("", "real") else f"a {form}")


def _blackboard(head: Head) -> Iterator[Assignment]:
    pattern = r"(?P<title>.*?)\s*(?:\[Total Pts:\s*(?P<sum>up to )?(?P<most>[\d.,]*)\s*(?P<form>[^\]]*)\])?\s*\|\s*\d+"
    for place, match in _matching(head, pattern):
        if not match["sum"] and squashed(match["title"]) not in ("total", "weightedtotal", "overallgrade"):
            form = (match["form"] or "").casefold()
            takes = "" if form in ("", "score", "points") else f"the type {match['form']}"
            yield Assignment(place, match["title"], match["most"] or "", takes)


def _brightspace(head: Head) -> Iterator[Assignment]:
    pattern = r"(?P<title>.*) (?P<form>Points Grade|Grade Symbol|Text Grade)\s*(?:<(?P<kind>\w*)(?P<details>.*)>)?"
    for place, match in _matching(head, pattern):
        maximum = re.search(r"MaxPoints:\s*([\d.,]+)", match["details"] or "", re.IGNORECASE)
        is_numeric = squashed(match["form"]) == "pointsgrade" and squashed(match["kind"] or "numeric") == "numeric"
        takes = "" if is_numeric else f"the type {match['kind'] or match['form']}"
        yield Assignment(place, match["title"], maximum[1] if maximum else "", takes)


def _matching(head: Head, pattern: str) -> Iterator[tuple[int, Mapping[str, str]]]:
    for place, heading in enumerate(head.headings):
        if match := re.fullmatch(pattern, heading, re.IGNORECASE | re.DOTALL):
            yield place, match.groupdict()


CANVAS = System("Canvas", ("student|lastname", "id", "section"), _canvas, "id", "canvas")
WORKSHEET = System("Moodle", ("identifier", "grade", "lastmodifiedgrade"), _moodle_worksheet, "identifier", "moodle")
SYSTEMS = (
    CANVAS,
    WORKSHEET,
    System("Brightspace", ("username|orgdefinedid", "endoflineindicator"), _brightspace),
    System("Blackboard", ("username",), _blackboard),
    System("Moodle", ("firstname", "lastname|surname", "idnumber|emailaddress|username"), _moodle),
)
