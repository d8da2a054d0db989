import json
import subprocess
import sys

import pytest
from judged_edits import baseline_of
from sample_trees import write_tree

import auditor
from auditor.execution import Trace


def test_coverage_is_that_of_coverage_py_itself(tmp_path):
    source = """
        FOUND = []
        for n in range(5):
            if n == 2:
                break
            FOUND.append(n)
        for m in FOUND:
            pass
        else:
            LAST = (
                len(FOUND)
            )
        def sign(x):
            if x < 0:
                return -1
            if x > 99:
                return 2
            return 1 if x else 0
        def maybe(x):
            if x:
                return 1
        for k in "ab":
            if k == "a":
                break
    """
    files = {
        "lib.py": source,
        "test_a.py": "import lib\nEARLY = lib.sign(-1)\ndef test(): assert lib.sign(1) == -EARLY",
        "test_b.py": "import lib\ndef test(tmp_path): assert not lib.maybe(0)",
    }
    with baseline_of(tmp_path, files) as (_, baseline):
        ours = Trace(baseline).files["lib.py"]["summary"]
    (tmp_path / "main.py").write_text("import test_a, test_b\ntest_a.test()\ntest_b.test(None)")
    for command in (["run", "--branch", "main.py"], ["json", "-q"]):
        subprocess.run([sys.executable, "-m", "coverage", *command], cwd=tmp_path, check=True)
    theirs = json.loads((tmp_path / "coverage.json").read_bytes())["files"]["lib.py"]

    assert ours["missing_branches"]
    assert json.loads(json.dumps(ours)) == {key: theirs[key] for key in ours}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"site/coverage.py": "raise OSError('damaged')"}, "No coverage was measured"),
        ({"conftest.py": "import sys\ndef pytest_runtest_call(): sys.settrace(None)"}, "first in test_lib.py::test"),
    ],
    ids=["failing", "displaced"],
)
def test_lost_coverage_is_told_and_proves_nothing(tmp_path, monkeypatch, files, cause):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    write_tree(tmp_path, files)
    project = {
        "lib.py": "def used(x):\n    return x\ndef unused(x):\n    return x\n",
        "test_lib.py": "import lib\ndef test(): assert lib.used(1) == 1",
        "conftest.py": files.get("conftest.py", ""),
    }
    result = auditor.audit(write_tree(tmp_path / "project", project), jobs=1)
    assert [cause in notice for notice in result.notices] == [True]
    assert result.findings == []
    assert [(mutant.function, mutant.status) for mutant in result.mutants] == [
        ("used", "killed"),
        ("unused", "survived"),
    ]
