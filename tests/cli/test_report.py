"""`audit report`: rendering again, refusing shards that do not belong together, and baselines."""

from pathlib import Path

import pytest
from msgspec.structs import replace
from report_samples import graded_result
from sample_results import mutant, result_of, typical_result

from auditor.cli.main import main
from auditor.core.records import Finding, Scope, Setup, Shard
from auditor.reporting.kinds import RENDERERS, render_report
from auditor.results.model import Failure
from auditor.results.store import load_result


def shard(index, count=3, fingerprint="same", **fields):
    scope = Scope(shard=Shard(index, count, fingerprint, {str(index): index}))
    return result_of(mutant(str(index)), **{"scope": scope} | fields)


@pytest.fixture
def report(tmp_path, monkeypatch, capsys):
    """Results among the arguments are stored as a.json, b.json and so on."""
    monkeypatch.chdir(tmp_path)

    def run(*args):
        names, words = iter("abcdef"), []
        for arg in args:
            if not isinstance(arg, str):
                Path(name := f"{next(names)}.json").write_bytes(render_report("json", arg))
            words.append(arg if isinstance(arg, str) else name)
        return main(["report", *words]), "".join(capsys.readouterr())

    return run


def test_a_stored_result_renders_as_it_did(report):
    result = graded_result()
    assert report(result, *(f"--report={kind}:out/{kind}" for kind in RENDERERS))[0] == 1
    for kind in RENDERERS:
        assert Path("out", kind).read_bytes() == render_report(kind, load_result(Path("a.json")))
    assert load_result(Path("out/json")) == result


BROKEN = result_of(verdict="error", error=Failure("The disk was full.", ""))


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "RESULT.json"),
        (["gone.json"], "Cannot read gone.json"),
        ([shard(2)], "Shards 1/3, 3/3 are missing."),
        ([shard(1), shard(3)], "Shard 2/3 is missing."),
        ([shard(1, 10**9)], "21/1000000000 and 999,999,979 more"),
        ([shard(1), shard(2), shard(2)], "b.json and c.json are both shard 2/3"),
        ([shard(1), shard(2, 2)], "one of 3 and one of 2"),
        ([shard(1), shard(2, fingerprint="other")], "sources, tests or options differ"),
        ([shard(1), shard(2, tool_version="9")], "different releases"),
        ([shard(1), shard(2, setup=Setup(python_version="3.99.0"))], "versions of Python"),
        ([shard(1), typical_result()], "b.json is a whole audit"),
        ([shard(1), BROKEN], "b.json holds no audit: The disk was full."),
        ([shard(4)], "damaged"),
        ([shard(1, 1, mutants=[mutant("stray")])], "damaged"),
        ([typical_result(), "--fail-on-new"], "needs --baseline"),
        ([typical_result(), "--fail-under", "nan"], "from 0 to 100"),
        ([typical_result(), "--baseline", BROKEN], "holds no audit"),
        ([typical_result(), "--baseline", graded_result()], "audit grade --task cart"),
        ([graded_result(), "--fail-under", "1"], "The rubric alone"),
    ],
)
def test_what_does_not_fit_is_refused(report, args, message):
    code, output = report(*args, "--report", "json:out.json")
    assert code == 2 and message in output and not Path("out.json").exists()


def test_a_result_that_is_no_audit_stays_exit_3(report):
    code, output = report(BROKEN, "--fail-under", "0")
    assert code == 3 and "The disk was full." in output


def test_a_threshold_holds_for_the_merged_score(report):
    shards = shard(1, 2), shard(2, 2, mutants=[mutant("2", status="killed")])
    assert [report(*shards, "--fail-under", score)[0] for score in ("50", "50.1")] == [0, 1]


def test_only_new_survivors_fail_against_a_baseline(report):
    old = result_of(mutant("kept"), mutant("fixed"), mutant("lost", status="killed"))
    same = result_of(mutant("kept", line=9), mutant("fixed", status="killed"), verdict="fail")
    same.setup.fail_under = 90
    assert report(same, "--baseline", old)[0] == 1
    code, output = report(same, "--baseline", old, "--fail-on-new")
    assert code == 0 and "0 new survivors, 1 now caught. The score was 33.3%, and is 50.0%." in output

    worse = result_of(mutant("kept"), mutant("lost"), mutant("added", status="no-coverage"))
    code, output = report(worse, "--baseline", old, "--fail-on-new", "--report", "json:gated.json")
    assert code == 1 and "fail: 2 new survivors" in output
    assert load_result(Path("gated.json")).comparison.new_survivors == ["lost", "added"]
    assert report("gated.json")[0] == 1
    assert report("gated.json", "--baseline", worse)[0] == 0


def test_a_broken_suite_fails_even_without_new_survivors(report):
    red = result_of(findings=[Finding(code="failing-tests", severity="error", message="Red.")], verdict="fail")
    assert report(red, "--baseline", red, "--fail-on-new")[0] == 1


def test_two_attempts_differ_in_points_and_findings(report):
    first, second = graded_result(), graded_result()
    moved = replace(first.findings[0], line=99, message="2 tests are skipped.")
    first.findings.append(Finding(code="no-assertion", severity="warning", message="None.", test="test_a"))
    second.findings = [moved, Finding(code="no-assertion", severity="warning", message="None.", test="test_b")]
    second.grade.points = 3
    output = " ".join(report(second, "--baseline", first)[1].split())
    assert "1 new finding, 1 resolved. The points were 2, and are 3." in output
    assert "New: no-assertion test_b Resolved: no-assertion test_a" in output
