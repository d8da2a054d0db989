"""Taking each submission from the export to its row: a few at a time, and each saved as it finishes."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from auditor.classroom.batch import fingerprints, records
from auditor.classroom.batch.assembly import assemble
from auditor.classroom.batch.likeness import Likeness
from auditor.classroom.batch.masking import Mask
from auditor.classroom.batch.naming import Named
from auditor.classroom.batch.orders import Graders, Terms, decode, encode, not_graded
from auditor.classroom.batch.output import Output
from auditor.classroom.batch.rows import Row, outcome_of
from auditor.classroom.grading.overrides import Overrides
from auditor.classroom.grading.regrading import observed_digest, regrade
from auditor.classroom.packets.model import digest_of
from auditor.core import AuditError, as_audit_error, remove
from auditor.results import Failure, Result

_SECONDS_BETWEEN_LOOKS = 2.0
# Where a submission was put together or unpacked means nothing to a reader.
_SCRATCH_PATH = re.compile(r"\S*audit-(?:batch|parcel)-\S*?[/\\]submission\b[/\\]?")


@dataclass
class _Job:
    named: Named
    root: Path
    notes: list[str] = field(default_factory=list)
    fingerprint: str = ""
    pieces: bytes = b""


class Marking:
    def __init__(
        self, terms: Terms, graders: Graders, output: Output, overrides: Overrides, *, anonymous: bool
    ) -> None:
        self.reused = 0  # how many rows came from saved grades
        self._packet = terms.packet
        self._graders = graders
        self._output = output
        self._overrides = overrides
        self._anonymous = anonymous
        self._likeness = Likeness(terms.packet)
        task = observed_digest(terms.packet) if terms.packet else "no packet"
        self._conditions = f"{task} {fingerprints.of_tool()} {graders.environment} {terms.sandbox}"

    def rows(self, submissions: Sequence[Named]) -> Iterator[Row]:
        """In the order in which they finish."""
        waiting = deque(submissions)
        under_way: dict[Future[bytes], _Job] = {}
        while waiting or under_way:
            capacity = max(self._graders.capacity(), 1)
            while waiting and len(under_way) < capacity and not any(reply.done() for reply in under_way):
                named = waiting.popleft()
                job = _Job(named, self._output.scratch / named.alias / "submission")
                started = self._start(job)
                if isinstance(started, Future):
                    under_way[started] = job
                else:
                    yield self._finish(job, *started)
            for reply in wait(under_way, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
                yield self._finish(under_way.pop(reply), _result_of(reply))

    def _start(self, job: _Job) -> Future[bytes] | tuple[Result, str]:
        """A grade to come, or a result that is known already, with a digest of what was published of it."""
        job.root.parent.mkdir()
        try:
            job.notes = assemble(job.named.entry, self._packet, job.root)
            job.pieces = self._likeness.pieces_of(job.root)
            job.fingerprint = _digest(self._conditions, fingerprints.of_submission(job.root))
            if record := records.load(self._output.record_path(job.named.alias), job.fingerprint):
                self.reused += 1
                return record.result, record.published_as
            return self._graders.submit(job.root)
        except Exception as error:  # Whatever one submission does to us, the others get their grades.
            return not_graded(as_audit_error(error)), ""

    def _finish(self, job: _Job, result: Result, published_as: str = "") -> Row:
        named, output = job.named, self._output
        remove(job.root.parent)
        result.setup.root = ""
        if result.error:
            result.error = Failure(_without_scratch(result.error.cause), result.error.remedy)
        shown, notes = self._published(job, result)
        record, name = output.record_path(named.alias), _digest(named.folder, encode(shown).decode())
        if result.verdict == "error" and not result.grade:
            record.unlink(missing_ok=True)  # What kept it from a grade may be mended by the next run.
            output.write_reports(named.folder, shown)
        elif published_as != name or not output.has_reports(named.folder, shown):
            records.save(record, job.fingerprint, result)
            try:
                output.write_reports(named.folder, shown)
            except (OSError, AuditError):  # The disk is at fault, and would be for the others too.
                raise
            except Exception as error:
                notes.append(f"Its reports are incomplete: {as_audit_error(error).cause}")
            else:
                records.save(record, job.fingerprint, result, name)
        source, people = ("", ()) if self._anonymous else (named.entry.source, named.entry.people)
        is_late, outcome = named.entry.is_late, outcome_of(shown)
        return Row(named.label, named.alias, named.folder, source, people, is_late, tuple(notes), outcome, job.pieces)

    def _published(self, job: _Job, result: Result) -> tuple[Result, list[str]]:
        """What every report, row and mark is made from, and its notes. `result`, fresh or stored, is left as it is."""
        named = job.named
        result = regrade(result, self._packet, self._overrides.of(named.open_label, named.alias))
        shown = replace(result, setup=replace(result.setup, root=re.sub(r"[/\\:]", " ", named.label)))
        notes = [*named.entry.notes, *job.notes, *["Another submission has the same name."] * named.shares_name]
        if applied := result.override:
            notes.append(f"Overridden by the grader. {applied.comment}".strip())
        if not self._anonymous:
            return shown, notes
        mask = Mask(named.entry)
        return mask.result(shown), list(map(mask.text, notes))


def _result_of(reply: Future[bytes]) -> Result:
    try:
        return decode(reply.result())
    except Exception as error:
        return not_graded(as_audit_error(error))


def _without_scratch(message: str) -> str:
    def shorter(match: re.Match[str]) -> str:
        return "" if match[0].endswith(("/", "\\")) else "the submission" if match.start() else "The submission"

    return _SCRATCH_PATH.sub(shorter, message)


def _digest(*parts: str) -> str:
    return digest_of((str(place), part.encode(errors="surrogatepass")) for place, part in enumerate(parts))
