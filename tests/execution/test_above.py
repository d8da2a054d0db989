"""Audits of a folder whose pytest settings lie above it, and of one that has none."""

import codecs
import json
import subprocess
import sys
import tempfile

import pytest
from sample_repositories import release, snapshot
from sample_trees import CODE, suite_importing, write_tree

import auditor
from auditor.core import InputError
from auditor.execution import PendingBaseline, open_bench
from auditor.project import Options, discover

MONOREPO = {
    "pytest.ini": """[pytest]
filterwarnings = error
pythonpath = . libs
testpaths = apps/b
addopts = -p plugin --deselect apps/a/test_fee.py::test_unwanted
""",
    "plugin.py": "import pytest\n@pytest.fixture\ndef ten():\n    return 10\n",
    "conftest.py": """import pytest
from support.checks import expect
@pytest.fixture
def check(pytestconfig):
    (pytestconfig.rootpath / "litter").write_text("")
    return lambda value: expect(value, int((pytestconfig.rootpath / "data/fee.txt").read_text()))
""",
    "support/checks.py": "def expect(value, wanted):\n    assert value == wanted\n",
    "data/fee.txt": "20",
    "libs/money.py": "RATE = 2\n",
    "apps/b/test_other.py": "def test():\n    assert False\n",
    "apps/a/fee.py": """import warnings
from money import RATE
def fee(n):
    if n > 10:
        warnings.warn("big")
    return n * RATE
""",
    "apps/a/test_fee.py": """from fee import fee
def test_fee(ten, check):
    check(fee(ten))
def test_unwanted():
    assert False
""",
}


@pytest.fixture(autouse=True)
def _no_plugins(monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


def baseline_in(root, **options):
    with open_bench(discover(root, Options(jobs=1, **options))) as bench:
        return PendingBaseline(bench).result()


def test_settings_conftests_and_siblings_above_are_used_and_left_alone(tmp_path):
    before = snapshot(write_tree(tmp_path, MONOREPO))
    result = auditor.audit(tmp_path / "apps/a", jobs=1)
    assert [(case.id, case.file, case.outcome) for case in result.cases] == [
        ("test_fee.py::test_fee", "test_fee.py", "passed")
    ]
    assert [(finding.code, finding.file) for finding in result.findings] == [("skipped-tests", "test_fee.py")]
    killers = {mutant.replacement: mutant.killed_by for mutant in result.mutants}
    assert (killers["n >= 10"], killers["11"]) == (["test_fee.py::test_fee"], [])
    assert snapshot(tmp_path) == before


def test_red_and_broken_files_are_left_out_by_their_ids_from_the_root(tmp_path):
    files = {"a/test_bad.py": "(", "a/test_it.py": "def test_red(): assert 0\ndef test_green(): pass"}
    baseline = baseline_in(write_tree(tmp_path, {"pytest.ini": "", "a/shop.py": CODE} | files) / "a")
    assert [event.id for event in baseline.uncollectable] == ["test_bad.py"]
    assert baseline.job()["skip_ids"] == ["test_it.py::test_red"]
    assert (baseline.kept, baseline.exit_code) == ([1], 0)


@pytest.mark.slow
def test_the_cache_follows_what_was_used_above(tmp_path):
    def audit():
        command = [sys.executable, "-m", "auditor", "mutate", tmp_path / "apps/a", "--report", "json:-"]
        result = json.loads(subprocess.run(command, capture_output=True).stdout)
        return result["tests"]["failed"], result["score"], any("Nothing has changed" in n for n in result["notices"])

    write_tree(tmp_path, MONOREPO)
    _, score, _ = audit()
    write_tree(tmp_path, {"apps/b/test_other.py": "# unused"})
    assert audit() == (0, score, True)
    write_tree(tmp_path, {"pytest.ini": MONOREPO["pytest.ini"].replace("error", "ignore")})
    assert audit()[1] < score
    write_tree(tmp_path, {"data/fee.txt": "21"})
    assert audit()[0] == 1


def test_nothing_above_the_scratch_folder_has_a_say(tmp_path, monkeypatch):
    strays = {"pytest.ini": "[pytest]\naddopts = --no-such-flag", "conftest.py": "raise SystemExit", "setup.py": ""}
    monkeypatch.setattr(tempfile, "tempdir", str(release(tmp_path / "temp", strays)))
    tests = "import os\ndef test(pytestconfig):\n    assert pytestconfig.inipath is None and os.system('git status')\n"
    baseline = baseline_in(write_tree(tmp_path / "project", {"shop.py": CODE, "test_shop.py": tests}))
    assert [(case.id, case.outcome) for case in baseline.cases] == [("test_shop.py::test", "passed")]


@pytest.mark.parametrize(
    ("name", "content"),
    [("../pyproject.toml", codecs.BOM_UTF8 + b"[project]\n"), ("pytest.ini", "[pytest]\n".encode("utf-16"))],
    ids=["utf-8", "utf-16"],
)
def test_a_bom_that_pytest_cannot_read_is_named(tmp_path, name, content):
    root = write_tree(tmp_path / "a", {"shop.py": CODE, "test_shop.py": suite_importing("shop"), name: content})
    with pytest.raises(InputError, match=rf"^{name} begins with a byte order mark"):
        baseline_in(root)
