"""Trying the catalogue's mutants of a reference against its hidden checks, to propose named bugs."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from auditor.classroom.authoring.proposals import Proposal, edit_between, in_order_of_promise
from auditor.classroom.grading.hidden_checks import HiddenChecks, open_hidden_checks
from auditor.classroom.grading.own_mutants import plant_own
from auditor.classroom.grading.prepared import PreparedTask
from auditor.classroom.grading.submission import as_project
from auditor.classroom.packets.handout import write_new_folder
from auditor.classroom.packets.model import CHECKS_FILE, Packet
from auditor.core import InputError
from auditor.execution import Planting
from auditor.project import Tree


def propose_bugs(prepared: PreparedTask, count: int) -> list[Proposal]:
    """At most `count`, none of which the packet has already."""
    packet = prepared.packet
    if not packet.behaviours:
        raise InputError(f"{packet.name} has no fixed API, and so no named bugs.", "Give a task of another kind.")
    with tempfile.TemporaryDirectory(prefix="audit-propose-") as temporary:
        solved = Path(temporary).resolve() / "reference"
        write_new_folder(solved, {**packet.reference, **packet.model})
        project = as_project(prepared, Tree(solved, sandbox=True), None)
        if project is None:
            raise InputError(f"The reference of {packet.name} has no module to import.", "Check reference/.")
        with open_hidden_checks(packet, project) as checks:
            checked = checks.check()
            for behaviour, counterexample in checked.counterexamples.items():
                raise InputError(
                    f"The reference fails the check of {behaviour}: {counterexample}",
                    f"Mend the reference or {CHECKS_FILE} first.",
                )
            planting = plant_own(project)
            checks.label(checked, planting.candidates)
            return list(islice(_proposals(packet, planting, checks), count))


def _proposals(packet: Packet, planting: Planting, checks: HiddenChecks) -> Iterator[Proposal]:
    candidates = {candidate.mutant.id: candidate for candidate in planting.candidates}
    seen = {data for files in packet.bug_files.values() for data in files.values()}
    for mutant, behaviour in in_order_of_promise(packet, planting.mutants):
        files = candidates[mutant.id].files()
        changed = files[mutant.file].replace(b"\r\n", b"\n")  # as named bugs are applied
        if changed in seen or mutant.file not in packet.solution:
            continue
        seen.add(changed)
        # The run that verifying makes, so that `breaks` will hold there.
        checked = checks.check(files)
        edit = edit_between(mutant.file, packet.solution[mutant.file], changed)
        # A bug that hangs would slow every grade.
        if edit and behaviour in checked.counterexamples and not checked.hangs:
            names = [behaviour, *sorted(packet.specific(checked.counterexamples) - {behaviour})]
            counterexamples = {name: checked.counterexamples[name] for name in names}
            yield Proposal(mutant, planting.operators[mutant.operator], edit, counterexamples)
