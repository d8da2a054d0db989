"""Work left unjudged never helps a result, and never fails it."""

import json

import pytest
from msgspec.structs import replace
from sample_results import mutant, result_of

from auditor.cli.main import main
from auditor.core.records import Filtered, Finding, Scope, Setup, Shard, UnauditedFile
from auditor.reporting.kinds import RENDERERS, render_report
from auditor.results import compare, load_result, merge, to_json, with_verdict
from auditor.results.verdict import with_scores

STATUSES = {"k": "killed", "s": "survived", "e": "error", "i": "ignored"}
INVALID, BEYOND_US = [UnauditedFile("main.py", True)], [UnauditedFile("main.py", False)]


def audited(letters, required=None, first_id=0, **fields):
    mutants = [mutant(str(n), status=STATUSES[letter]) for n, letter in enumerate(letters, first_id)]
    return with_verdict(with_scores(result_of(*mutants, setup=Setup(fail_under=required), **fields)))


@pytest.mark.parametrize(
    ("letters", "required", "fields", "verdict"),
    [
        ("keeeeeeee", 90, {}, "error"),
        ("keeeeeeee", None, {}, "pass"),
        ("kkkkkkkkke", 90, {}, "pass"),
        ("kkkkkkkkse", 90, {}, "error"),
        ("kkkkkkksse", 90, {}, "fail"),
        ("ee", 90, {}, "error"),
        ("", 90, {}, "fail"),
        ("ke", 90, {"findings": [Finding(code="failing-tests", severity="error", message="")]}, "fail"),
        ("k", 0, {"unaudited": INVALID}, "fail"),
        ("k", 0, {"unaudited": BEYOND_US}, "error"),
        ("s", 90, {"unaudited": BEYOND_US}, "error"),
        ("k", None, {"unaudited": INVALID}, "pass"),
        ("i", 90, {"scope": Scope("main")}, "pass"),
        ("e", 90, {"scope": Scope("main")}, "error"),
        ("", 90, {"scope": Scope("main"), "unaudited": INVALID}, "fail"),
        ("", 90, {"scope": Scope("main"), "unaudited": BEYOND_US}, "error"),
        ("k", 90, {"filtered": Filtered(5)}, "pass"),
    ],
)
def test_the_verdict(letters, required, fields, verdict):
    result = audited(letters, required, **fields)
    assert (result.verdict, result.error is not None, result.holds_audit) == (verdict, verdict == "error", True)


def test_the_cause_gives_the_range_and_a_reason():
    result = audited("keee")
    result.mutants[2].reason = "a test wrote to /srv/data"
    error = with_verdict(replace(result, setup=Setup(fail_under=90))).error
    assert "3 mutants could not be judged, so the score lies between 25.0% and 100.0%" in error.cause
    assert error.remedy.endswith("For 2, it is: a test wrote to /srv/data")


@pytest.mark.parametrize(
    ("now", "fields", "before", "verdict"),
    [
        ("ke", {}, "kk", "error"),
        ("ke", {}, "ks", "pass"),
        ("se", {}, "kk", "fail"),
        ("k", {"unaudited": INVALID}, "k", "fail"),
    ],
)
def test_a_gate_on_new_survivors(now, fields, before, verdict):
    result = audited(now, **fields)
    result.comparison = compare(result, audited(before), fail_on_new=True)
    assert with_verdict(result).verdict == verdict


def test_shards_are_judged_and_counted_at_the_merge():
    def shard(index, letter, filtered):
        scope = Scope(shard=Shard(index, 2, "same", {str(index): index}))
        return str(index), audited(letter, 90, index, scope=scope, filtered=Filtered(filtered))

    shards = [shard(1, "k", 1), shard(2, "e", 2)]
    merged = merge(shards)
    assert [result.verdict for _, result in shards] == ["pass", "pass"]
    assert (merged.verdict, merged.score, merged.score_unfiltered) == ("error", 100, 25)


def test_a_result_without_a_verdict_is_reported_and_can_be_judged_again(tmp_path, capsys):
    (path := tmp_path / "a.json").write_bytes(to_json(audited("keee", 90)))
    assert main(["report", str(path), f"--report=markdown:{tmp_path}/a.md"]) == 3
    assert "No verdict: The tests caught 1 of 1 planted bug (3 mutants not judged)" in (tmp_path / "a.md").read_text()
    assert "no verdict: 3 mutants could not be judged" in capsys.readouterr().out
    assert main(["report", str(path), "--fail-under=25", f"--baseline={path}"]) == 0


@pytest.mark.parametrize("required", [None, 90])
@pytest.mark.parametrize("kind", sorted(set(RENDERERS) - {"json"}))
def test_every_headline_tells_what_was_left_out(kind, required):
    result = audited("kee", required, filtered=Filtered(5), unaudited=BEYOND_US)
    text = render_report(kind, result).decode().replace("%25", "%")
    assert "unfiltered score 16.7%, with 5 mutants that pragmas or settings leave out; 2 mutants not judged; 1 " in text
    assert "unfiltered score" not in render_report(kind, audited("ks")).decode()


def test_an_incomplete_count_gives_only_a_bound():
    result = audited("k", filtered=Filtered(1, is_complete=False))
    assert result.score_unfiltered is None
    assert b"unfiltered score at most 50.0%" in render_report("markdown", result)


def stored_by_an_older_release(tmp_path, result):
    data = json.loads(to_json(result))
    del data["score_unfiltered"], data["filtered"], data["unaudited"]
    (tmp_path / "old.json").write_text(json.dumps(data))
    return load_result(tmp_path / "old.json")


def test_an_old_result_opens_whole(tmp_path):
    assert stored_by_an_older_release(tmp_path, audited("ksi")) == audited("ksi")


def test_an_old_result_counts_only_what_would_have_been_judged(tmp_path):
    changes = ["amount > free_from", "amount > free_from", "amount >= (free_from)", "amount >"]
    pragmas = [mutant(new, replacement=new, status="ignored", reason="pragma: no mutate") for new in changes]
    dismissed = mutant("d", "10", "11", status="ignored", reason="dismissed: only a hint")
    old = stored_by_an_older_release(tmp_path, result_of(mutant("k", "5", "6", status="killed"), dismissed, *pragmas))
    assert (old.score, old.score_unfiltered) == (100, 33.3)


def test_an_old_result_cannot_tell_what_was_excluded(tmp_path):
    result = replace(audited("k"), setup=Setup(source_reason="flat layout; 1 excluded by the settings"))
    assert stored_by_an_older_release(tmp_path, result).score_unfiltered is None


def test_an_old_pass_on_unjudged_work_is_corrected(tmp_path):
    finding = Finding(code="unparsable-file", severity="warning", message="", file="main.py", line=1)
    old = [replace(audited("kee", 90), verdict="pass", error=None), audited("k", 90, findings=[finding])]
    assert [stored_by_an_older_release(tmp_path, result).verdict for result in old] == ["error", "fail"]
