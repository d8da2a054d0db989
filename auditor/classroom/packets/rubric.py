"""A packet's rubric, checked and spelled out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from auditor.classroom.packets.format import COUNTING_MEASURES, Behaviour, Row, TaskFile
from auditor.classroom.packets.problems import PacketProblem, require_known

# The conditions that a grade has besides its rubric.
CORRECT, GREEN, CLEAN, JOB_DONE = "correct-solution", "green-suite", "no-errors", "job-done"

_BY_BEHAVIOUR = ("correct-behaviours", "tested-behaviours", "own-mutants")
_USUAL_PASS_SHARE = 0.7


def spell_out(task: TaskFile, behaviours: Mapping[str, Behaviour]) -> tuple[tuple[Row, ...], float]:
    """The rows and the pass mark."""
    rows = tuple(part for row in task.rubric or _usual_rows(task) for part in _expand(row, task, behaviours))
    for name, count in Counter([*condition_ids(task), *(row.id for row in rows)]).items():
        if count > 1:
            raise PacketProblem(f"The rubric's id `{name}` is taken.")
    costs = [row for row in rows if row.measure == "correct-behaviours"]
    if task.kind == "tests-only" and costs:
        raise PacketProblem(f"Rubric row `{costs[0].id}` measures the solution, but a tests-only task asks for none.")
    if task.kind != "tests-only" and behaviours and not task.wrong_solution_fails and not any(r.points for r in costs):
        raise PacketProblem(
            "With `wrong_solution_fails = false`, a wrong solution would cost nothing: "
            "give points to a rubric row that measures correct-behaviours."
        )
    most = round(sum(row.points for row in rows), 2)
    pass_mark = round(most * _USUAL_PASS_SHARE, 2) if task.pass_mark is None else task.pass_mark
    if pass_mark > most:
        raise PacketProblem(f"The pass mark is {pass_mark:g}, but the rubric gives at most {most:g} points.")
    return rows, pass_mark


def condition_ids(task: TaskFile) -> tuple[str, ...]:
    return CORRECT, GREEN, CLEAN, *[JOB_DONE] * (task.kind == "ambiguous-spec")


def _usual_rows(task: TaskFile) -> tuple[Row, ...]:
    text = Path(__file__).with_name("usual_rubrics.toml").read_bytes()
    rubrics = msgspec.toml.decode(text, type=dict[str, tuple[Row, ...]])
    return rubrics.get(task.kind, rubrics["fixed-api"])


def _expand(row: Row, task: TaskFile, behaviours: Mapping[str, Behaviour]) -> Iterator[Row]:
    user = f"Rubric row `{row.id}`"
    _check_keys(row, user)
    if row.measure == "named-bugs":
        require_known(row.bugs, task.bugs, user, "bug")
        titles = {name: task.bugs[name].title for name in row.bugs or task.bugs}
        key = "bugs"
    elif row.measure in _BY_BEHAVIOUR:
        require_known(row.behaviours, behaviours, user, "behaviour")
        require_known(filter(None, [row.group]), task.groups, user, "group")
        usual = [name for name, each in behaviours.items() if row.measure == "correct-behaviours" or not each.composite]
        chosen = [name for name in row.behaviours or usual if row.group in (None, behaviours[name].group)]
        titles = {name: behaviours[name].title for name in chosen}
        key = "behaviours"
    else:
        yield row
        return
    if not titles:
        raise PacketProblem(f"{user} measures {row.measure}, but there are no {key} for it.")
    if not row.each:
        yield replace(row, **{key: tuple(titles)})
        return
    for name, title in titles.items():
        yield replace(row, id=f"{row.id}.{name}", title=f"{row.title}: {title}", each=False, **{key: (name,)})


def _check_keys(row: Row, user: str) -> None:
    applies = {
        "bugs": row.measure == "named-bugs",
        "behaviours": row.measure in _BY_BEHAVIOUR,
        "group": row.measure in _BY_BEHAVIOUR,
        "each": row.measure in ("named-bugs", *_BY_BEHAVIOUR),
        "at_least": row.measure not in ("true-report", "calls-subject"),
        "partial": row.measure not in ("true-report", "calls-subject", "reviewer"),
    }
    for key, is_allowed in applies.items():
        if getattr(row, key) and not is_allowed:
            raise PacketProblem(f"{user} has `{key}`, which means nothing for the measure {row.measure}.")
    if row.measure not in COUNTING_MEASURES and (row.at_least or 0) > 100:
        raise PacketProblem(f"{user} has `at_least = {row.at_least:g}`, which is more than 100 percent.")
