"""`--write-tests`, and the search that `audit show` starts."""

import json
import subprocess
import sys

import pytest
from sample_trees import write_tree

from auditor.core.records import Mutant, Witness
from auditor.survivors.witness.collecting import one_module

pytestmark = pytest.mark.slow

TREE = {
    "age.py": "def is_adult(years):\n    return years >= 18\n",
    "test_age.py": "from age import is_adult\n\n\ndef test_it():\n    assert is_adult(40) and not is_adult(3)\n",
}


def audit(*arguments):
    return subprocess.run([sys.executable, "-m", "auditor", *map(str, arguments)], capture_output=True, text=True)


def survivors(root, *options):
    result = json.loads(audit("mutate", root, "--no-cache", "--report", "json:-", *options).stdout)
    return [mutant for mutant in result["mutants"] if mutant["status"] == "survived"]


def test_the_written_tests_kill_every_survivor(tmp_path):
    root = write_tree(tmp_path, TREE)
    before = survivors(root, "--write-tests", root / "test_more.py")
    assert before
    assert all(mutant["witness"] for mutant in before)
    assert {path.name for path in root.iterdir()} == {*TREE, "test_more.py"}
    assert survivors(root) == []


@pytest.mark.parametrize(("name", "words"), [("test_age.py", "never overwrites"), ("no/test_x.py", "no folder")])
def test_an_unusable_file_is_refused_before_the_audit(tmp_path, name, words):
    root = write_tree(tmp_path, TREE)
    run = audit("mutate", root, "--write-tests", root / name)
    assert run.returncode == 2
    assert words in " ".join(run.stderr.split())
    assert (root / "test_age.py").read_text() == TREE["test_age.py"]


def test_show_searches_once_and_only_in_the_code_that_was_audited_here(tmp_path):
    root, report = write_tree(tmp_path / "age", TREE), tmp_path / "result.json"
    boundary, other, *_ = sorted(survivors(root), key=lambda mutant: mutant["replacement"] != "years > 18")
    first, second = audit("show", boundary["id"]), audit("show", boundary["id"])
    assert "assert is_adult(18) is True" in first.stdout
    assert ("Searching" in first.stderr, second.stderr, second.stdout) == (True, "", first.stdout)

    setup = {"root": str(root), "python": "/no/such/python"}
    files = [{"path": "age.py", "text": TREE["age.py"]}]
    report.write_text(json.dumps({"schema": 1, "verdict": "pass", "setup": setup, "files": files, "mutants": [other]}))
    foreign = audit("show", other["id"], "--result", report)
    assert (foreign.returncode, foreign.stderr) == (0, "")

    (root / "age.py").write_text("# Edited.\n" + TREE["age.py"])
    assert "age.py has changed" in audit("show", other["id"]).stderr


def test_no_written_test_depends_on_the_arguments_of_pytest(tmp_path):
    source = "import sys\n\n\ndef count(words=None):\n    return len(sys.argv if words is None else words) * 2\n"
    tests = "from words import count\n\n\ndef test_it():\n    assert count() >= 0\n"
    root = write_tree(tmp_path / "work", {"words.py": source, "test_words.py": tests})

    found = survivors(root, "--explain")

    assert any(mutant["original"] == "2" for mutant in found)
    assert not any("count()" in mutant["witness"]["test"] for mutant in found if mutant["witness"])


def test_tests_that_mean_different_things_by_one_name_can_share_a_file():
    def witnessed(module):
        test = f"from {module} import sqrt\n\n\ndef test_root():\n    assert repr(sqrt(4)) == {expected[module]!r}\n"
        place = {"file": "x.py", "line": 1, "column": 1, "end_line": 1, "end_column": 2, "function": ""}
        change = {"family": "", "operator": "", "original": "", "replacement": ""}
        return Mutant(id=module, witness=Witness("sqrt(4)", test), **place, **change)

    expected, names = {"math": "2.0", "cmath": "(2+0j)"}, {}
    exec(one_module([witnessed("math"), witnessed("cmath"), witnessed("math")]), names)
    assert [name for name in names if name.startswith("test")] == ["test_root", "test_root_2"]
    names["test_root"]()
    names["test_root_2"]()
