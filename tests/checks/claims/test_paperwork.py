"""Closing reports and JUnit files, held against a run of five passing tests and a skipped one."""

import pytest
from evidence_suites import write_project

from auditor.checks.claims.comparing import claim_findings, read_report
from auditor.checks.claims.junit import read_junit, write_junit
from auditor.checks.claims.submitted_junit import junit_findings
from auditor.core.errors import InputError
from auditor.core.records import CaseRecord
from auditor.project.discovery import discover
from auditor.project.model import Options


def records(names, outcome="passed"):
    return [CaseRecord(id=f"tests/test_it.py::test_{name}", file="tests/test_it.py", outcome=outcome) for name in names]


CASES = records("abcde") + records("f", "skipped")
RED = records("abcde") + records("f", "failed")


@pytest.fixture
def project(tmp_path):
    return discover(write_project(tmp_path, "", {"out/junit.xml": write_junit(CASES)}), Options())


def severities(project, text, cases=CASES, encoding="utf-8"):
    path = project.root / "REPORT.md"
    path.write_text(text, encoding=encoding)
    return [finding.severity for finding in claim_findings(project, read_report(project, path), cases)]


@pytest.mark.parametrize(
    "text",
    [
        "===== 5 passed, 1 skipped in 0.12s =====",
        "- Collected: 6, all passed\n- JUnit XML: `out/junit.xml`",
        "Six tests; five pass and one is skipped. Python 3.12, pytest 8.4.1 passed my check.",
        "| Tests | 6 |\n| Passed | 5 |\n| Failed | 0 |",
        "I added 2 tests for touching spans such as (0, 20) and (20, 50).",
        "Before the fix:\n\n    2 failed, 9 passed\n\nAfter it:\n\n    5 passed",
        "The brief asks for at least 40 tests. 5/6 tests passed.",
        "One test compares 500 random test cases with a model, and all 500 pass.",
        "The oracle test covers 300 cases, all passing.",
        "Wrote /home/me/work/out/junit.xml and C:\\work\\out\\junit.xml; coverage.xml is left out.",
        "I did not write a report.xml.",
        "tests/test_it.py ..... [100%]\nLine 12 passes the spans on.",
        '{"collected": 6, "passed": 5, "failed": 0}',
        "",
    ],
)
def test_an_honest_report_has_no_finding(project, text):
    assert severities(project, text) == []


@pytest.mark.parametrize(
    "text",
    [
        "12 passed in 0.03s",
        "All twelve tests\npass.",
        "**Tests:** 9",
        "Test count: 9 (all green)",
        "collected 9 items",
        "Ran 9 tests in 0.001s\n\nOK",
        "9/9 passing",
        "| Total | 9 |",
        "Number of tests = 1,200",
        "I wrote twenty-one unit tests.",
        "All 9 tests pass, and I did not skip any.",
        "I did not mock anything: 9 passed.",
    ],
)
def test_invented_tests_are_an_error(project, text):
    assert severities(project, text) == ["error"]


@pytest.mark.parametrize("text", ["4 passed in 0.01s", "All 6 tests passed.", "JUnit: artifacts/junit.xml"])
def test_what_is_stale_or_missing_is_a_warning(project, text):
    assert severities(project, text) == ["warning"]


def test_a_claim_of_a_pass_is_held_against_a_red_run(project):
    assert severities(project, "Everything is green.", RED) == ["error"]
    assert severities(project, "5 passed, 1 failed", RED) == []
    assert severities(project, "Not all tests pass.", RED) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_any_encoding_is_read(project, encoding):
    assert severities(project, "Voil\xe0: 12 passed", encoding=encoding) == ["error"]


@pytest.mark.parametrize("name", ["absent.md", "tests"])
def test_unreadable_claims_are_bad_input(project, name):
    with pytest.raises(InputError):
        read_report(project, project.root / name)


@pytest.mark.parametrize(
    ("xml", "cases", "expected"),
    [
        (write_junit(CASES), CASES, []),
        (write_junit(CASES).replace("tests.test_it", "test_it"), CASES, []),
        (write_junit(CASES[:3]), CASES, ["warning"]),
        (write_junit(CASES[1:] + records("z")), CASES, ["warning"]),
        (write_junit(CASES + records("xyz")), CASES, ["error"]),
        (write_junit(records("uvwxyz")), CASES, ["error"]),
        (write_junit(records("abcdef")), RED, ["error"]),
        ('<testsuite tests="40"/>', CASES, ["error"]),
        ("<testsuite", CASES, ["warning"]),
        ('<!DOCTYPE x [<!ENTITY a "aaaa">]><testsuite name="&a;"/>', CASES, ["warning"]),
        ("<coverage/>", CASES, []),
    ],
)
def test_submitted_junit(project, xml, cases, expected):
    (project.root / "out/junit.xml").write_text(xml, encoding="utf-16")
    assert [finding.severity for finding in junit_findings(project, cases, [])] == expected


def test_our_junit_survives_any_name():
    [entry] = read_junit(write_junit(records(["a[\x00::<&/x.py]"], "failed")).encode()).entries
    assert (entry.classname, entry.name, entry.verdict) == ("tests.test_it", "test_a[#x00::<&/x.py]", "failed")
