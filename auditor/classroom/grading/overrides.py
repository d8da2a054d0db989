"""The file in which a grader has the last word."""

from __future__ import annotations

import difflib
import tomllib
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from auditor.classroom.packets.model import Packet
from auditor.classroom.packets.rubric import condition_ids
from auditor.core import InputError, marked_text, one_line

_KEYS = ("points", "rows", "verdict", "dismiss", "comment")
_REMEDY = 'Begin each submission with its name, as in ["Ada Lovelace"]. docs/grading.md describes the file.'


@dataclass(frozen=True)
class Override:
    """For one submission."""

    points: float | None = None
    rows: Mapping[str, float | bool] = field(default_factory=dict)  # by id: points, or whether it is met
    verdict: Literal["pass", "fail"] | None = None
    dismiss: tuple[str, ...] = ()
    comment: str = ""

    def check(self, packet: Packet | None, where: str = "The override") -> None:
        """Raises InputError unless it fits the packet."""
        if packet is None:
            if self.rows or self.dismiss:
                raise InputError(f"{where} names rows or bugs, but there is no task.", "Give `points` for the total.")
            return
        most = dict.fromkeys(condition_ids(packet.task), 0.0) | {row.id: row.points for row in packet.rubric}
        _require_known(self.dismiss, packet.bugs, where, "bug")
        _require_known(self.rows, most, where, "row")
        given = [(f"the row `{id}`", n, most[id]) for id, n in self.rows.items() if not isinstance(n, bool)]
        for what, points, limit in [*given, ("the task", self.points or 0, packet.max_points)]:
            if points > limit:
                remedy = "Give fewer. For a row, `true` or `false` says whether it is met."
                raise InputError(f"{where} gives {points:g} points, but {what} has {limit:g}.", remedy)


@dataclass(frozen=True)
class Overrides:
    submissions: Mapping[str, Override] = field(default_factory=dict)  # by name, as written
    dismiss: tuple[str, ...] = ()  # for the whole class
    source: str = "The overrides"

    def of(self, *names: str) -> Override | None:
        """For the submission that goes by these names, in any letter case, with the class's dismissed bugs."""
        known = set(map(_folded, names))
        found = [name for name in self.submissions if _folded(name) in known]
        if len(found) > 1:
            both = " and ".join(map(repr, found[:2]))
            raise InputError(f"{self.source} has {both}, which are one submission.", "Make them one entry.")
        own = self.submissions[found[0]] if found else Override()
        override = replace(own, dismiss=tuple(dict.fromkeys([*self.dismiss, *own.dismiss])))
        return None if override == Override() else override

    def unmatched(self, names: Iterable[str]) -> list[str]:
        """The entries that are for none of these submissions."""
        known = set(map(_folded, names))
        return [name for name in self.submissions if _folded(name) not in known]

    def check(self, packet: Packet | None) -> None:
        """Raises InputError unless every entry fits the packet."""
        Override(dismiss=self.dismiss).check(packet, self.source)
        for name, override in self.submissions.items():
            override.check(packet, f"In {self.source}, {name!r}")


def read_overrides(path: Path) -> Overrides:
    try:
        table = tomllib.loads(marked_text(path.read_bytes()))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.", "Give the file of overrides.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text.", "Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.", f"Put text in straight quotes. {_REMEDY}") from None
    submissions: dict[str, Override] = {}
    dismiss: tuple[str, ...] = ()
    for name, value in table.items():
        if isinstance(value, dict):
            submissions[name] = _override(value, f"In {path}, {name!r}")
        elif name.lower() == "dismiss":
            dismiss += _bugs(value, str(path))
        else:
            raise InputError(f"{path} has `{one_line(name)}` outside any submission; only `dismiss` may be.", _REMEDY)
    overrides = Overrides(submissions, dismiss, str(path))
    for name in submissions:
        overrides.of(name)  # Refuses two spellings of one name.
    return overrides


def _override(table: dict[str, Any], where: str) -> Override:
    given = {key.lower(): value for key, value in table.items()}
    if len(given) < len(table):
        raise InputError(f"{where} has a key twice, in different letter case.", "Remove one.")
    if dotted := [key for key, value in table.items() if isinstance(value, dict) and key.lower() not in _KEYS]:
        raise InputError(f"{where} has the unknown table `{one_line(dotted[0])}`.", f"Quote a dotted name. {_REMEDY}")
    _require_known(given, _KEYS, where, "key")
    if "points" in given and "rows" in given:
        raise InputError(f"{where} has both `points` and `rows`.", "Give the total or the rows, which add up to it.")
    verdicts: dict[str, Literal["pass", "fail"]] = {"pass": "pass", "fail": "fail"}
    verdict = verdicts.get(str(given.get("verdict")).lower())
    rows, comment = given.get("rows", {}), given.get("comment", "")
    if "verdict" in given and not verdict:
        raise InputError(f"{where} has the verdict {given['verdict']!r}.", 'Write "pass" or "fail".')
    if not isinstance(rows, dict):
        raise InputError(f"{where} has `rows` that name no row.", "Write a line for each, as in `rows.design = 5`.")
    if not isinstance(comment, str):
        raise InputError(f"{where} has a comment that is no text.", "Put it in quotes.")
    return Override(
        points=_points(given["points"], where) if "points" in given else None,
        rows={id: value if isinstance(value, bool) else _points(value, where) for id, value in _flat(rows)},
        verdict=verdict,
        dismiss=_bugs(given.get("dismiss", []), where),
        comment=comment.strip(),
    )


def _flat(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    """A row's id may have dots, which TOML takes for tables."""
    for key, value in table.items():
        yield from _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def _points(value: object, where: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1e6:
        raise InputError(f"{where} has {value!r} for points.", "Write a number from 0 up, such as 7.5, without quotes.")
    return round(float(value), 2)


def _bugs(value: object, where: str) -> tuple[str, ...]:
    names: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"{where} has a `dismiss` that is no list of bugs.", 'Write `dismiss = ["the-id-of-a-bug"]`.')
    return tuple(names)


def _require_known(names: Iterable[str], known: Collection[str], where: str, what: str) -> None:
    for name in names:
        if name not in known:
            guess = "".join(f"Did you mean `{near}`? " for near in difflib.get_close_matches(name, known, n=1))
            choices = f"The {what}s are: {', '.join(known)}." if known else f"The task has no {what}s."
            raise InputError(f"{where} has the unknown {what} `{one_line(name)}`.", guess + choices)


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
