"""A whole batch, from the export to the gradebook."""

from __future__ import annotations

import difflib
import os
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from auditor.classroom.batch import cohort_page, gradebook
from auditor.classroom.batch.export import Export, read_export
from auditor.classroom.batch.likeness import identical
from auditor.classroom.batch.local import local_graders
from auditor.classroom.batch.marking import Marking
from auditor.classroom.batch.naming import Named, name_all
from auditor.classroom.batch.orders import Graders, Terms
from auditor.classroom.batch.output import (
    COHORT_PAGE,
    GRADEBOOK,
    OVERRIDES,
    REPORTS,
    ROSTER_FILES,
    STATE,
    Output,
    open_output,
)
from auditor.classroom.batch.roster.filling import Imported, write_import
from auditor.classroom.batch.roster.reading import read_roster
from auditor.classroom.batch.rows import Row
from auditor.classroom.grading.overrides import Overrides, read_overrides
from auditor.core import CannotAudit, InputError, Observer, plural, write_atomically
from auditor.project import usable_cores


@dataclass(frozen=True)
class Batch:
    rows: list[Row]
    reused: int  # how many of them came from saved grades
    passed_over: list[str]
    identical: list[list[str]]  # groups of labels
    imported: Imported | None  # with a roster


def run_batch(
    path: Path,
    out: Path,
    terms: Terms,
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    anonymous: bool = False,
    roster: Path | None = None,
    column: str | None = None,
    out_of: float | None = None,
    observer: Observer | None = None,
) -> Batch:
    observer = observer or Observer()
    packet, out = terms.packet, Path(os.path.realpath(out))
    _check_places(path, out, roster)
    class_list = read_roster(roster, packet, column, out_of) if roster else None
    overrides = read_overrides(out / OVERRIDES) if os.path.lexists(out / OVERRIDES) else Overrides()
    overrides.check(packet)
    ours = [out, *([packet.folder] if packet else []), *([roster.resolve()] if roster else [])]
    with open_output(out) as output:
        observer.stage("Reading the submissions")
        export = read_export(path, output.scratch, packet.packages if packet else (), ours=ours)
        _require_outside(out, export)
        submissions = name_all(export.entries, output.secret, anonymous=anonymous)
        _require_matched(overrides, submissions)
        if cluster is not None:
            observer.stage(f"Waiting for the workers of {cluster}")
        with _graders(terms, jobs, cluster, output, path) as graders:
            observer.stage(f"Grading {plural(len(submissions), 'submission')}")
            marking = Marking(terms, graders, output, overrides, anonymous=anonymous)
            finished: dict[str, Row] = {}
            try:
                output.clear_roster_files(will_write=bool(roster))
                output.keep_reports_of({named.folder for named in submissions})
                for row in marking.rows(submissions):
                    finished[row.alias] = row
                    observer.advance(len(finished), len(submissions))
                rows = [finished[named.alias] for named in submissions]
                alike = identical({row.label: row.pieces for row in rows})
                write_atomically(out / GRADEBOOK, gradebook.render(rows, packet, alike))
                with output.writing(COHORT_PAGE) as page:
                    page.writelines(cohort_page.render(rows, packet, export.passed_over, alike, anonymous=anonymous))
                hand_ins = [(named.entry, row) for named, row in zip(submissions, rows, strict=True)]
                imported = write_import(class_list, hand_ins, output, anonymous=anonymous) if class_list else None
            except OSError as error:
                raise CannotAudit(
                    f"Cannot write {error.filename or out}: {error.strerror}.",
                    "Free some space, or close the file. The same command goes on where this one stopped.",
                ) from error
    return Batch(rows, marking.reused, export.passed_over, alike, imported)


def _require_matched(overrides: Overrides, submissions: list[Named]) -> None:
    """A slip in a name must not drop the grader's decision."""
    for name in overrides.unmatched(name for named in submissions for name in (named.open_label, named.alias)):
        nearest = difflib.get_close_matches(name, [named.label for named in submissions], n=1)
        guess = f"Did you mean {nearest[0]!r}? " if nearest else ""
        raise InputError(
            f"{overrides.source} names {name!r}, which is no submission.",
            f"{guess}Use the column `submission` or `alias` of {GRADEBOOK}.",
        )
    for named in submissions:
        overrides.of(named.open_label, named.alias)


def _graders(
    terms: Terms, jobs: int | None, cluster: str | None, output: Output, path: Path
) -> AbstractContextManager[Graders]:
    if cluster is None:
        return local_graders(terms, jobs or usable_cores(), output.scratch, [path, output.folder, output.scratch])
    from auditor.classroom.batch.cluster import cluster_graders

    return cluster_graders(terms, cluster)


def _check_places(path: Path, out: Path, roster: Path | None) -> None:
    """Before anything is written."""
    if not os.path.exists(path):
        raise InputError(f"There is no folder or file at {path}.", "Give a folder or a zip that holds the submissions.")
    given = Path(os.path.realpath(path))
    if given == out or any(given.is_relative_to(out / name) for name in (REPORTS, STATE)):
        raise InputError(f"The output would be mixed with the submissions in {path}.", "Give --out another folder.")
    if given in out.parents and given != out.parent:
        raise _inside_a_submission(out)
    if roster and Path(os.path.realpath(roster)) in (out / name for name in ROSTER_FILES):
        raise InputError(f"The roster {roster} would be replaced by the output.", "Keep it under another name.")


def _require_outside(out: Path, export: Export) -> None:
    """A submission may be a link to a folder elsewhere."""
    if any(out.is_relative_to(os.path.realpath(upload.path)) for entry in export.entries for upload in entry.uploads):
        raise _inside_a_submission(out)


def _inside_a_submission(out: Path) -> InputError:
    return InputError(f"{out} lies inside a submission, whose tests could read it.", "Give --out another folder.")
