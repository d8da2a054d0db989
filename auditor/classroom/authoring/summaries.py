"""What the authoring commands tell the instructor."""

from __future__ import annotations

import shlex
from collections.abc import Iterable
from pathlib import Path

from auditor.classroom.authoring.class_bugs import ClassBugs
from auditor.classroom.authoring.generating import Generated
from auditor.classroom.authoring.packet_text import describe
from auditor.classroom.packets.display import verification
from auditor.classroom.packets.model import BRIEF_FILE, TASK_FILE
from auditor.core import plural
from auditor.reporting import Page, Screen

_SHORTEST_ANSWER = 20  # A shorter line of code may be in a brief by chance.


def generation_summary(made: Generated, folder: Path, screen: Screen) -> str:
    page, packet = Page(screen), made.packet
    counts = f"{plural(len(packet.behaviours), 'behaviour')}, {plural(len(packet.bugs), 'named bug')}"
    page.paragraph(f"{folder} holds a new {packet.task.kind} packet: {counts}, {packet.max_points:g} points.")
    _section(page, "Named bugs", (f"{name}: {bug.title}" for name, bug in packet.bugs.items()))
    _section(page, "Wrong versions left out", (f"{name}: {why}." for name, why in made.refused_versions.items()))
    _section(page, "Tests that cannot judge other solutions", (f"{t}: {why}." for t, why in made.unfit_tests.items()))
    page.heading(f"Your tests miss {len(made.missed)} of {plural(made.mutants, 'mutant')}")
    for mutant in made.missed:
        page.paragraph(describe(mutant), lead="* ")
    if made.missed:
        page.paragraph("No hidden check notices these. Where one matters, add a test and start again.")
    page.heading("Next")
    brief = "Read" if made.has_readme else "There was no README, so write the rules into"
    page.paragraph(f"{brief} {BRIEF_FILE}: it must state all that your tests demand.", lead="* ")
    given = "\n".join([packet.brief, *(data.decode(errors="replace") for data in packet.starter.values())])
    lines = (line.strip() for data in packet.solution.values() for line in data.decode().splitlines())
    if quoted := next((n for n in lines if n.startswith("return ") and len(n) >= _SHORTEST_ANSWER and n in given), ""):
        page.paragraph(f"What candidates get quotes the solution: `{quoted}`.", lead="* ", tone="bad")
    page.paragraph(f"Candidates read the titles and hints in {TASK_FILE}: reword them as you like.", lead="* ")
    page.paragraph(f"Hand it out: audit task start {shlex.quote(str(folder.resolve()))} DIR", lead="* ")
    return f"{page.text()}\n{verification(packet.name, made.proofs, screen)}"


def class_summary(found: ClassBugs, screen: Screen) -> str:
    page = Page(screen)
    tried = f", and tried {plural(found.suites, 'suite')}" * bool(found.suites)
    page.paragraph(f"Read {plural(found.hand_ins, 'hand-in')}{tried}.")
    for reason, count in found.passed_over.most_common():
        page.paragraph(f"{count} {reason}", lead="* ")
    for counterexample in found.beyond_the_model:
        page.paragraph(f"The model suite misses one too. Add a test for it, and ask again: {counterexample}", lead="* ")
    return page.text()


def _section(page: Page, title: str, items: Iterable[str]) -> None:
    for number, item in enumerate(items):
        if not number:
            page.heading(title)
        page.paragraph(item, lead="* ")
