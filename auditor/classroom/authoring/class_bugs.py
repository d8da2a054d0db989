"""The wrong solutions of a class that few of its suites catch, as named bugs."""

from __future__ import annotations

import dataclasses
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from auditor.classroom.authoring.anonymity import anonymous
from auditor.classroom.authoring.bug_search import check_reference, require_fixed_api
from auditor.classroom.authoring.proposals import Proposal, distinct, whole_version
from auditor.classroom.batch.assembly import assemble
from auditor.classroom.batch.entry import Entry
from auditor.classroom.batch.export import read_export
from auditor.classroom.grading.grader import grade_submission
from auditor.classroom.grading.hidden_checks import Checked, HiddenChecks
from auditor.classroom.grading.prepared import PreparedTask, prepare
from auditor.classroom.grading.submission import as_project, modules_of
from auditor.classroom.grading.verification import open_reference
from auditor.classroom.packets.bugs import apply_bug
from auditor.classroom.packets.handout import write_new_folder
from auditor.classroom.packets.model import Files, Packet, module_of
from auditor.classroom.packets.problems import PacketProblem
from auditor.core import AuditError, Observer, plural
from auditor.project import Tree


@dataclass
class ClassBugs:
    """Nothing here names a student."""

    hand_ins: int
    suites: int = 0  # those with a test that passes on the reference
    proposals: list[Proposal] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)  # how many hand-ins, by the reason
    beyond_the_model: list[str] = field(default_factory=list)  # counterexamples that the model suite lacks


@dataclass
class _Wrong:
    proposal: Proposal
    authors: list[Path]


class _PassedOver(Exception):
    pass


def propose_from_class(packet: Packet, path: Path, count: int, python: str | None, observer: Observer) -> ClassBugs:
    """Always confined."""
    require_fixed_api(packet)
    prepared = prepare(packet, python=python, sandbox=True)
    with tempfile.TemporaryDirectory(prefix="audit-class-") as temporary:
        scratch = Path(temporary).resolve()
        entries = read_export(path, scratch, packet.packages, ours=(packet.folder,)).entries
        found, hand_ins = ClassBugs(len(entries)), {}
        for number, entry in enumerate(entries):
            try:
                assemble(entry, packet, folder := scratch / f"hand-in-{number}")
                hand_ins[folder] = entry
            except AuditError:
                found.passed_over["that cannot be opened"] += 1
        observer.stage("Checking the solutions")
        if not (wrong := _wrong_solutions(prepared, hand_ins, found, observer)):
            return found
        observer.stage(f"Running each suite on {plural(len(wrong), 'wrong solution')}")
        trial = prepare(_with_bugs(packet, [each.proposal for each in wrong]), python=python, sandbox=True)
        write_new_folder(scratch / "model", {**packet.reference, **packet.model})
        by_the_model = _caught(trial, scratch / "model") or set()
        catches = {}
        for done, folder in enumerate(hand_ins, start=1):
            try:
                if (caught := _caught(trial, folder)) is not None:
                    catches[folder] = caught
            except AuditError:
                pass  # A suite that cannot be run neither catches nor misses.
            observer.advance(done, len(hand_ins))
    found.suites = len(catches)
    _offer(wrong, catches, by_the_model, count, found)
    return found


def _wrong_solutions(
    prepared: PreparedTask, hand_ins: Mapping[Path, Entry], found: ClassBugs, observer: Observer
) -> list[_Wrong]:
    """One for each way of being wrong that the hidden checks can tell apart."""
    packet = prepared.packet
    by_failures: dict[object, _Wrong] = {}
    with open_reference(prepared) as (_, checks):
        check_reference(checks)
        known = {frozenset(checks.check(files).failures.items()) for files in packet.bug_files.values()}
        for done, (folder, entry) in enumerate(hand_ins.items(), start=1):
            observer.advance(done, len(hand_ins))
            try:
                files, checked = _wrong_solution(prepared, checks, folder, entry)
                if (failures := frozenset(checked.failures.items())) in known:
                    raise _PassedOver("wrong as a named bug already is")
                proposal = whole_version(packet, "class", "A mistake from an earlier class", files, checked, "")
                # Always whole: the reference may change, and this is no slip in it.
                bug = replace(proposal.bug, edits=(), files={p: d.decode() for p, d in files.items()}, untrusted=True)
                apply_bug("", bug, packet.solution)
            except _PassedOver as reason:
                found.passed_over[str(reason)] += 1
            except (AuditError, PacketProblem, SyntaxError, ValueError, RecursionError):
                found.passed_over["that cannot be run"] += 1
            else:
                proposal = dataclasses.replace(proposal, name=f"class-{bug.breaks[0].replace('_', '-')}", bug=bug)
                by_failures.setdefault(failures, _Wrong(proposal, [])).authors.append(folder)
    wrong = list(by_failures.values())
    named = distinct(packet, (each.proposal for each in wrong))
    return [_Wrong(proposal, each.authors) for proposal, each in zip(named, wrong, strict=True)]


def _wrong_solution(prepared: PreparedTask, checks: HiddenChecks, folder: Path, entry: Entry) -> tuple[Files, Checked]:
    packet = prepared.packet
    project = as_project(prepared, Tree(folder, sandbox=True), None)
    places = {module_of(path): path for path in packet.solution}
    top = "src/" * all(path.startswith("src/") for path in packet.solution)
    texts = {}
    for name, source in (modules_of(project) if project else {}).items():
        suffix = "/__init__.py" if source.path.endswith("/__init__.py") else ".py"
        if not name.startswith("src."):  # It is also there under its proper name.
            texts[places.get(name, top + name.replace(".", "/") + suffix)] = source.text
    given = {path: packet.starter.get(path, b"").decode(errors="replace") for path in texts}
    if all(text.split() == given[path].split() for path, text in texts.items()):
        raise _PassedOver("without a solution")
    as_written = checks.check({path: text.encode() for path, text in texts.items()})
    if not as_written.counterexamples:
        raise _PassedOver("right")
    if as_written.hangs:
        raise _PassedOver("with a solution that hangs, which would slow every grade")
    if not as_written.failures:
        raise _PassedOver("that cannot be run")
    if not packet.specific(as_written.counterexamples):
        raise _PassedOver("wrong only by a composite check")
    identities = [entry.source, *(text for person in entry.people for text in dataclasses.astuple(person))]
    task_text = " ".join([packet.brief, *places.values(), b" ".join(packet.solution.values()).decode(errors="replace")])
    files = {path: text.encode() for path, text in anonymous(texts, identities, task_text).items()}
    for path, data in files.items():
        compile(data, path, "exec", dont_inherit=True)
    checked = checks.check(files)
    if checked.failures.keys() != as_written.failures.keys():
        raise _PassedOver("wrong in another way once the author's name is taken out, or from run to run")
    return files, checked


def _with_bugs(packet: Packet, proposals: Sequence[Proposal]) -> Packet:
    bugs = {each.name: each.bug for each in proposals}
    files = {name: apply_bug(name, bug, packet.solution) for name, bug in bugs.items()}
    task = replace(packet.task, bugs={**packet.bugs, **bugs})
    return dataclasses.replace(packet, task=task, bug_files={**packet.bug_files, **files})


def _caught(prepared: PreparedTask, folder: Path) -> set[str] | None:
    """As a grade would have it. None where no test passes on the reference."""
    result = grade_submission(prepared, folder)
    assert result.grade
    caught = {bug.id for bug in result.grade.bugs if bug.caught}
    return caught if caught or result.tests.passed > len(result.grade.left_out_tests) else None


def _offer(
    wrong: Sequence[_Wrong], catches: Mapping[Path, set[str]], by_the_model: set[str], count: int, found: ClassBugs
) -> None:
    ranked = []
    for each in wrong:
        proposal = each.proposal
        verdicts = [proposal.name in caught for folder, caught in catches.items() if folder not in each.authors]
        if not verdicts:
            found.passed_over["wrong, with no classmate's suite to try"] += len(each.authors)
        elif 2 * sum(verdicts) > len(verdicts):
            found.passed_over["wrong in a way that most suites catch"] += len(each.authors)
        elif proposal.name not in by_the_model:  # The packet would no longer verify.
            found.beyond_the_model.append(proposal.comment.removeprefix(": "))
        else:
            tally = f"In {plural(len(each.authors), 'hand-in')}; caught by {sum(verdicts)} of {len(verdicts)} suites"
            commented = dataclasses.replace(proposal, comment=tally + proposal.comment)
            ranked.append(((sum(verdicts) / len(verdicts), -len(each.authors)), commented))
    found.proposals = [proposal for _, proposal in sorted(ranked, key=lambda pair: pair[0])[:count]]
