"""The fast engine against its definition. AUDIT_TEST_SEEDS=200 tries more projects; AUDIT_TEST_ALL=1 every sample."""

import json
import os
import sys
from pathlib import Path

import pytest
from fresh_pytest import wrong_verdicts
from generated_projects import generate

import auditor

PROJECTS = Path(__file__).parent / "projects"
SAMPLES = sorted(path.name for path in PROJECTS.iterdir() if path.is_dir())
CHECKED_BY_DEFAULT = ["warm_cache", "wide_fixtures", "collection_time"]

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="without fork there is only the plain engine"),
]


@pytest.fixture(autouse=True)
def _no_plugins(monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


def detected(result):
    assert "error" not in {mutant.status for mutant in result.mutants}
    return {
        (mutant.line, mutant.original, mutant.replacement, mutant.id): mutant.status in ("killed", "timeout")
        for mutant in result.mutants
    }


@pytest.mark.parametrize("seed", range(int(os.environ.get("AUDIT_TEST_SEEDS", 2))))
def test_fast_and_plain_agree_on_a_generated_project(tmp_path, seed):
    project = generate(tmp_path, seed)

    fast, plain = auditor.audit(project), auditor.audit(project, engine="plain")

    assert fast.tests.passed == 10
    assert detected(fast) == detected(plain)
    assert set(detected(fast).values()) == {True, False}


@pytest.mark.parametrize("name", SAMPLES if os.environ.get("AUDIT_TEST_ALL") else CHECKED_BY_DEFAULT)
def test_every_verdict_on_a_sample_is_that_of_a_fresh_pytest(name):
    result = auditor.audit(PROJECTS / name)

    assert result.verdict == "pass"
    assert wrong_verdicts(PROJECTS / name, result.mutants) == []
    for wanted in json.loads((PROJECTS / name / "case.json").read_bytes())["must_mutate"]:
        assert any(m.file == wanted["file"] and m.line <= wanted["line"] <= m.end_line for m in result.mutants)
