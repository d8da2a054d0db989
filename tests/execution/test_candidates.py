"""What planting leaves out, and how it accounts for that. No test of the project runs here."""

import subprocess

import pytest
from sample_trees import write_tree

from auditor.cli.main import main
from auditor.core import Filtered, InputError, Observer, UnauditedFile
from auditor.execution import plant_and_vet, vetting
from auditor.mutation import load_catalog, require_plantable
from auditor.mutation.planting import size
from auditor.project import Options, SourceFile, discover

EASY = "def easy(a):\n    return a < 1\n"
# Besides real mutants, it has duplicates, a docstring, logging, and one that compiles to the original.
HARD = 'def hard(a, b):{}\n    """Doc."""\n    log.info(a + 1)\n    if 1 > 0 or 2:\n        return not a == b + 1\n'
HARD += "    def inner():\n        work()\n"
TREE = {"easy.py": EASY, "hard.py": HARD.format(""), "test_it.py": "import easy\n\ndef test_it():\n    assert easy\n"}
CATALOG = load_catalog(["default"])
HUGE = "".join(f"def f{n}(a):\n    return a + {n}\n" for n in range(25_000))


def planting(root, files=(), observer=None, **options):
    return plant_and_vet(discover(write_tree(root, TREE | dict(files)), Options(**options)), CATALOG, observer)


def settings(text):
    return {"pyproject.toml": text}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return planting(tmp_path_factory.mktemp("whole"))


@pytest.mark.parametrize(
    "files",
    [
        {"hard.py": HARD.format("  # pragma: no mutate block")},
        settings('[tool.audit]\nexclude = ["hard.py"]'),
        settings('[tool.audit]\nsource = ["easy.py"]'),
        settings('[tool.mutmut]\nonly_mutate = ["easy.py"]'),
        settings('[tool.mutmut]\ndo_not_mutate = ["hard.py"]\ndisable_mutation_types = ["number"]'),
        settings('[tool.mutmut]\ndo_not_mutate_patterns = ["not a", "or 2"]'),
    ],
)
def test_what_the_tree_leaves_out_is_what_would_have_been_judged(tmp_path, whole, files):
    found = planting(tmp_path, files)
    assert {"duplicate", "logging", "compiles to the original"} <= {mutant.reason for mutant in whole.mutants}
    assert found.filtered == Filtered(len(whole.candidates) - len(found.candidates)) != Filtered()


def test_only_a_dismissal_of_a_real_mutant_counts(tmp_path, whole):
    found = planting(tmp_path, settings("[tool.audit.dismiss]\n" + "".join(f'{m.id} = "x"\n' for m in whole.mutants)))
    assert (found.candidates, found.filtered) == ([], Filtered(len(whole.candidates)))


def test_the_callers_source_leaves_nothing_out(tmp_path):
    assert planting(tmp_path, source=("easy.py",)).filtered == Filtered()


def test_the_shards_counts_add_up(tmp_path):
    files = settings('[tool.audit]\nexclude = ["hard.py"]\n[tool.mutmut]\ndisable_mutation_types = ["number"]')
    counts = [planting(tmp_path, files, shard=shard).filtered.mutants for shard in (None, "1/2", "2/2")]
    assert counts[0] == counts[1] + counts[2] and all(counts)


def test_only_changed_work_counts_since_a_commit(tmp_path):
    old = {"old.py": "def f(:\n", "latin.py": b"x = '\xe9'\n", **settings('[tool.audit]\nexclude = ["hard.py"]')}
    write_tree(tmp_path, TREE | old | {"cut.py": "x = (\n)\n"})
    for command in ("init", "add .", "-c user.name=a -c user.email=a@b commit -m a"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True, capture_output=True)
    found = planting(tmp_path, {"hard.py": HARD.format("") + "x = y < z\n", "cut.py": "x = (\n"}, since="HEAD")
    assert (found.filtered, found.unaudited) == (Filtered(1), [UnauditedFile("cut.py", True)])


def test_whose_fault_an_unaudited_file_is(tmp_path):
    files = {"bad.py": "def f(:\n", "latin.py": b"x = '\xe9'\n", "deep.py": "x = " + "a + " * 1600 + "a\n"}
    found = planting(tmp_path, files | {"vast.py": "#" * 17 * 1024**2}).unaudited
    assert [file.path for file in found] == ["bad.py", "deep.py", "latin.py", "vast.py"]
    assert [file.is_invalid for file in found] == [True, False, True, False]


@pytest.mark.parametrize(
    ("line", "message"),
    [('do_not_mutate_patterns = ["log("]', "no regular expression"), ('disable_mutation_types = ["str"]', "Choose")],
)
def test_a_bad_setting_of_mutmut_is_refused(tmp_path, line, message):
    with pytest.raises(InputError, match=message):
        planting(tmp_path, settings(f"[tool.mutmut]\n{line}"))


@pytest.mark.parametrize("command", ["mutate", "check"])
def test_a_huge_file_is_refused(tmp_path, capsys, command):
    assert main([command, str(write_tree(tmp_path, TREE | {"huge.py": HUGE}))]) == 2
    assert "huge.py is too large to audit: it has more than 200,000 tokens" in capsys.readouterr().err


def test_a_huge_file_can_be_excluded(tmp_path, whole):
    found = planting(tmp_path, {"huge.py": HUGE, **settings('[tool.audit]\nexclude = ["h*.py"]')})
    assert found.filtered == Filtered(len(whole.candidates) - len(found.candidates), is_complete=False)


def test_too_many_excluded_mutants_are_not_counted(tmp_path, monkeypatch):
    monkeypatch.setattr("auditor.execution.candidates._MOST_EXCLUDED", 1)
    assert planting(tmp_path, settings('[tool.audit]\nexclude = ["hard.py"]')).filtered == Filtered(0, False)


def test_many_files_count_together_and_long_strings_do_not(monkeypatch):
    monkeypatch.setattr(size, "MAX_TOKENS", 100)
    require_plantable([SourceFile("text.py", f'x = """{HUGE}"""  # {"a " * 200}', "utf-8")])
    with pytest.raises(InputError, match="too large for one audit"):
        require_plantable([SourceFile(f"m{n}.py", EASY, "utf-8") for n in range(11)])


def test_too_many_mutants_need_shards(tmp_path, whole, monkeypatch):
    monkeypatch.setattr(size, "MAX_MUTANTS", len(whole.mutants) - 1)
    with pytest.raises(InputError, match="--shard"):
        planting(tmp_path)
    assert planting(tmp_path, shard="1/2").candidates


def test_a_long_table_of_data_is_named_and_not_mutated(tmp_path):
    found = planting(tmp_path, {"table.py": "LIMIT = True\nROWS = [\n" + "(1, -2),\n" * 400 + "]\n"})
    assert [mutant.original for mutant in found.mutants if mutant.file == "table.py"] == ["True"]
    assert found.notices == ["Tables of data with over 2,000 tokens get no mutants: table.py:2."]


def test_batches_show_progress_and_change_nothing(tmp_path, whole, monkeypatch):
    class Steps(Observer):
        def advance(self, done, total):
            steps.append((done, total))

    steps = []
    monkeypatch.setattr(vetting, "_BATCH", 10)
    found = planting(tmp_path, {"bad.py": "def f(:\n"}, Steps())
    assert (found.candidates, found.unaudited) == (whole.candidates, [UnauditedFile("bad.py", True)])
    assert steps[:4] == [(1, 3), (2, 3), (3, 3), (10, steps[-1][0])]
