"""Results built by hand, for the tests of whatever stores or renders one."""

from msgspec.structs import replace

from auditor.core.records import Coverage, Finding, Mutant, OperatorNote, Setup, SourceReport, TestCounts
from auditor.core.tally import exact_score
from auditor.results.model import Result

SOURCE = """\
LIMIT = 10


def total(prices, free_from):
    amount = sum(prices)
    if amount >= free_from:
        return amount
    return amount + 5


def refund(amount):
    check(amount)
    return -amount
"""


def mutant(id, original="amount >= free_from", replacement="amount > free_from", *, text=SOURCE, **fields):
    """A mutant of the first place where `original` stands in `text`."""
    before = text[: text.index(original)]
    through = before + original
    position = {
        "line": before.count("\n") + 1,
        "column": len(before) - before.rfind("\n"),
        "end_line": through.count("\n") + 1,
        "end_column": len(through) - through.rfind("\n"),
    }
    usual = {"file": "shop/cart.py", "function": "total", "family": "boundary", "operator": "ge-to-gt"}
    return Mutant(
        id=id, original=original, replacement=replacement, **{"status": "survived"} | usual | position | fields
    )


def result_of(*mutants, text=SOURCE, **fields):
    paths = sorted({mutant.file for mutant in mutants})
    result = Result(
        verdict="pass",
        setup=Setup(root="/home/ada/shop", source=["shop"], python="/usr/bin/python3", engine="fast", jobs=2),
        tests=TestCounts(collected=5, passed=4, skipped=1),
        coverage=Coverage(75.0, 50.0),
        score=exact_score(mutants),
        score_unfiltered=exact_score(mutants),
        mutants=list(mutants),
        operators={"ge-to-gt": OperatorNote("boundary", "`>=` becomes `>`.", "Test with both sides equal.")},
        files=[SourceReport(path=path, text=text, coverage=Coverage(75.0, 50.0)) for path in paths],
    )
    return replace(result, **fields)


def typical_result(**fields):
    """One mutant of each status, and a finding."""
    skipped = Finding(
        code="skipped-tests",
        severity="note",
        message="One test is skipped.",
        file="tests/test_cart.py",
        line=30,
        test="tests/test_cart.py::test_big",
        evidence="Skipped: too slow",
        remedy="Let it run, or delete it.",
    )
    killer = ["tests/test_cart.py::test_fee"]
    return result_of(
        mutant("aa110000", diagnosis="missing-input", covered_by=3),
        mutant("aa220000", "amount + 5", "amount - 5", family="arithmetic", status="killed", killed_by=killer),
        mutant("bb000000", "sum(prices)", "max(prices)", family="arithmetic", status="timeout"),
        mutant("cc000000", "check(amount)", "pass", family="omission", function="refund", status="no-coverage"),
        mutant("dd000000", "10", "11", function="<module>", status="ignored", reason="marked `no mutate`"),
        mutant("ee000000", "-amount", "amount", function="refund", status="error", reason="the worker died"),
        mutant("ff000000", "5", "5.0", status="equivalent", reason="the same value"),
        **{"findings": [skipped]} | fields,
    )
