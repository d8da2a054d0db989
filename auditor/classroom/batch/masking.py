"""Hiding who wrote a submission, for blind review."""

from __future__ import annotations

import re

from msgspec.structs import replace

from auditor.classroom.batch.entry import Entry, without_archive_suffix
from auditor.results import Failure, Result

_SHORTEST = 3  # Anything shorter would mostly hide words and numbers of the code.


class Mask:
    """Blanks the names, ids and addresses that the export gives, letter for letter, so that columns stay true."""

    def __init__(self, entry: Entry) -> None:
        known = {without_archive_suffix(entry.source)}
        known.update(text for each in entry.people for text in (each.name, each.id, each.email, each.username))
        spellings = [re.split(r"[\s_-]+", text.strip()) for text in sorted(known, key=len, reverse=True)]
        patterns = [r"[ _.-]?".join(map(re.escape, words)) for words in spellings if len("".join(words)) >= _SHORTEST]
        self._pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(patterns) or '(?!)'})(?![^\W_])", re.IGNORECASE)

    def text(self, text: str) -> str:
        return self._pattern.sub(lambda match: "x" * len(match[0]), text)

    def result(self, result: Result) -> Result:
        hide = self.text
        return replace(
            result,
            error=result.error and Failure(hide(result.error.cause), result.error.remedy),
            override=result.override and replace(result.override, comment=hide(result.override.comment)),
            notices=list(map(hide, result.notices)),
            files=[replace(file, text=hide(file.text)) for file in result.files],
            mutants=[replace(m, original=hide(m.original), replacement=hide(m.replacement)) for m in result.mutants],
            cases=[replace(case, message=hide(case.message)) for case in result.cases],
            findings=[
                replace(finding, message=hide(finding.message), evidence=finding.evidence and hide(finding.evidence))
                for finding in result.findings
            ],
        )
