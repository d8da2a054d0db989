"""Tests that run on a secret reference can read it, so no text that they produce may reach their author.

Here all such text moves into `evidence` and the cases' `message`, which the candidate's view leaves out.
"""

from __future__ import annotations

import contextlib
import functools
import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from auditor.core import AuditError, CaseRecord, Finding
from auditor.project import Tree
from auditor.results import Result

# Of the findings about no one test, these quote what a run has printed or named.
_PLAIN_MESSAGES = {
    "collection-error": "pytest cannot load a part of the suite, so its tests do not run.",
    "skipped-tests": "Some tests are skipped or deselected.",
    "junit-mismatch": "A JUnit file disagrees with the collected tests.",
    "claim-mismatch": "The report disagrees with the collected tests.",
}
_LACKING_NAME = re.compile(r"cannot import name '(\w+)'")
_INSTALL = re.compile(r"Install (?:the package that provides )?([\w.-]{1,40}) for that interpreter")


def conceal(result: Result, tree: Tree) -> Result:
    @functools.cache
    def words(path: str) -> set[str]:
        return set(re.findall(r"\w+", tree.skim(path)))

    counts = Counter[str]()

    def plain(case: CaseRecord) -> CaseRecord:
        """Only the names that its file spells out. A number stands for the parameters."""
        file, *names = case.id.partition("[")[0].split("::")
        is_real = tree.has_file(file)
        names = [name if is_real and name in words(file) else "test" for name in names]
        name = "::".join([file if is_real else "tests", *names])
        counts[name] += 1
        id = name if name == case.id and counts[name] == 1 else f"{name}[#{counts[name]}]"
        message = case.message if id == case.id else f"{case.id}\n{case.message}".strip()
        return replace(case, id=id, file=file if is_real else None, message=message)

    cases = list(map(plain, result.cases))
    ids = {old.id: new.id for old, new in zip(result.cases, cases, strict=True)}

    def quiet(finding: Finding) -> Finding:
        finding = replace(finding, file=finding.file if finding.file and tree.has_file(finding.file) else None)
        if finding.code in _PLAIN_MESSAGES and not (finding.code == "skipped-tests" and finding.test):
            evidence = f"{finding.message}\n{finding.evidence or ''}".strip()
            message, lacking = _PLAIN_MESSAGES[finding.code], _LACKING_NAME.search(evidence)
            if lacking and finding.file and lacking[1] in words(finding.file):
                message += f" It imports `{lacking[1]}`, which is not among the names that the brief fixes."
            return replace(finding, message=message, test=None, evidence=evidence)
        if finding.test:
            test = ids.get(finding.test, "A test")
            return replace(finding, message=finding.message.replace(finding.test, test), test=ids.get(finding.test))
        return finding

    mutants = [replace(m, killed_by=[ids[test] for test in m.killed_by if test in ids]) for m in result.mutants]
    return replace(result, cases=cases, findings=list(map(quiet, result.findings)), mutants=mutants, notices=[])


@contextlib.contextmanager
def withholding_errors(is_secret: bool) -> Iterator[None]:
    """An error has no views: whoever asked for the grade reads it."""
    try:
        yield
    except AuditError as error:
        if not is_secret:
            raise
        if needed := _INSTALL.match(error.remedy):
            remedy = "Install it for the grading interpreter, or choose another with --python."
            raise type(error)(f"The tests need {needed[1]}, which is not installed.", remedy) from error
        raise type(error)(
            "The tests could not be judged on the reference. The cause is withheld, since it could quote that code.",
            "Staff can see it with AUDIT_DEBUG=1. `audit doctor` tells whether the machine is at fault.",
        ) from error
