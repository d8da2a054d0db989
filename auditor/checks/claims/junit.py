"""JUnit XML: writing our own, and reading anybody's."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element, ParseError, SubElement, tostring

from auditor.checks.decoding import decode
from auditor.core import CaseRecord

Verdict = Literal["passed", "failed", "skipped"]

_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CHILD_TAGS = {"failed": "failure", "not-run": "error", "skipped": "skipped", "xfailed": "skipped"}


@dataclass(frozen=True)
class Entry:
    classname: str
    name: str
    verdict: Verdict


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]
    total: int  # as its header states it


def names_of(test_id: str) -> tuple[str, str]:
    """The `classname` and `name` that pytest gives a test."""
    address, bracket, parameters = test_id.partition("[")
    path, *inner = address.split("::")
    *outer, name = [path.removesuffix(".py").replace("/", "."), *inner]
    return _legal(".".join(outer)), _legal(name + bracket + parameters)


def write_junit(cases: Sequence[CaseRecord]) -> str:
    tags = Counter(_CHILD_TAGS.get(case.outcome) for case in cases)
    totals = {"tests": len(cases), "failures": tags["failure"], "errors": tags["error"], "skipped": tags["skipped"]}
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", {"name": "pytest", **{name: str(n) for name, n in totals.items()}})
    for case in cases:
        classname, name = names_of(case.id)
        element = SubElement(suite, "testcase", classname=classname, name=name, time=f"{case.seconds:.3f}")
        if tag := _CHILD_TAGS.get(case.outcome):
            SubElement(element, tag, message=_legal(case.message or case.outcome))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def read_junit(data: bytes) -> Listing:
    """Raises ValueError for anything but JUnit XML, entity bombs included."""
    from defusedxml.ElementTree import fromstring

    try:
        root = fromstring(re.sub(r"\A\s*<\?xml[^>]*>", "", decode(data)))
    except ParseError as error:
        raise ValueError(f"it is not well-formed XML: {error}") from None
    if root.tag not in ("testsuites", "testsuite"):
        raise ValueError("it holds no <testsuite>")
    entries = [Entry(case.get("classname", ""), case.get("name", ""), _verdict(case)) for case in root.iter("testcase")]
    totals = [suite.get("tests", "") for suite in root.iter("testsuite") if suite.find("testsuite") is None]
    return Listing(entries, sum(int(total) for total in totals if re.fullmatch("[0-9]{1,12}", total)))


def _verdict(case: Element) -> Verdict:
    tags = {child.tag for child in case}
    return "failed" if tags & {"failure", "error"} else "skipped" if "skipped" in tags else "passed"


def _legal(text: str) -> str:
    return _ILLEGAL.sub(lambda match: f"#x{ord(match[0]):02X}", text)
