"""Which pytest settings hold for a folder, and what is copied from above it."""

import pytest
from sample_trees import CODE, write_tree

from auditor.core import InputError
from auditor.project import Options, discover, surroundings
from auditor.project.tree import Size

PYPROJECT = "[tool.pytest.ini_options]\n"


@pytest.fixture
def found(tmp_path):
    def find(files, **options):
        write_tree(tmp_path / "mono", {"apps/a/shop.py": CODE, "apps/b/other.py": "", "libs/tool.py": ""} | files)
        return discover(tmp_path / "mono/apps/a", Options(**options))

    return find


@pytest.mark.parametrize(
    ("files", "levels"),
    [
        ({}, 0),
        ({"pytest.ini": ""}, 2),
        ({"pytest.toml": ""}, 2),
        ({"tox.ini": "[pytest]"}, 2),
        ({"tox.ini": "[tox]"}, 0),
        ({"setup.cfg": "[tool:pytest]"}, 2),
        ({"pyproject.toml": PYPROJECT, "apps/pytest.ini": ""}, 1),
        ({"pyproject.toml": PYPROJECT, "apps/a/pyproject.toml": "[project]"}, 2),
        ({"pyproject.toml": PYPROJECT, "apps/a/pyproject.toml": PYPROJECT}, 0),
        ({"pyproject.toml": "[project]", "apps/setup.py": ""}, 2),
        ({"pyproject.toml": "[project]", "apps/a/pyproject.toml": "[project]"}, 0),
        ({"apps/setup.py": ""}, 1),
        ({"apps/__init__.py": "", "apps/a/__init__.py": ""}, 1),
        ({"apps/a/pytest.ini": "[pytest]\naddopts = --confcutdir=../.."}, 2),
    ],
)
def test_the_copy_begins_where_pytest_would_look(found, files, levels):
    around = found(files).surroundings
    assert around.levels == levels
    assert ("../b/other.py" in around.files) == (levels > 0)
    assert ("../../libs/tool.py" in around.files) == (levels > 1)


def test_a_sibling_on_the_path_comes_without_its_neighbours(found):
    around = found({"apps/a/pytest.ini": "[pytest]\npythonpath = ../../libs"}).surroundings
    assert (around.files, around.folders) == (("../../libs", "../../libs/tool.py"), ("../../libs",))


def test_settings_above_are_read_from_their_own_folder(found):
    ini = "[pytest]\npython_files = check_*.py\npythonpath = apps/a/code"
    project = found({"pytest.ini": ini, "apps/a/check_it.py": "", "apps/a/code/cart.py": CODE})
    assert project.test_files == ("check_it.py",)
    assert project.import_roots == (".", "code")


def test_an_absolute_argument_leads_into_the_copy(found, tmp_path):
    project = found({"pytest.ini": ""}, pytest_args=(f"--ignore={tmp_path / 'mono/libs'}",))
    assert project.pytest_args == ("--ignore=../../libs",)


def test_a_strangers_tree_takes_nothing_from_above(found):
    files = {"pytest.ini": "[pytest]\npython_files = shop.py", "apps/a/tox.ini": "[tox]", "conftest.py": ""}
    project = found(files, sandbox=True, pytest_args=("../b",))
    assert project.surroundings == surroundings.Surroundings()
    assert [source.path for source in project.sources] == ["shop.py"]


def test_what_is_too_large_is_left_out_and_named(found, monkeypatch):
    monkeypatch.setattr(surroundings, "ROOM", Size(8, 1000))
    project = found({"pytest.ini": "", "dump.bin": "x" * 1001} | {f"web/{n}.js": "" for n in range(9)})
    assert project.surroundings.left_out == ("../../dump.bin", "../../web")
    assert {"../../pytest.ini", "../../libs/tool.py"} <= set(project.surroundings.files)
    assert "../../dump.bin, ../../web" in project.notices[0]


def test_of_a_home_folder_only_the_settings_are_taken(found, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "mono"))
    around = found({"pytest.ini": "", "diary.txt": ""}).surroundings
    assert [path for path in around.files if path.startswith("../../")] == ["../../pytest.ini"]


def test_broken_settings_above_are_named_with_their_folder(found):
    with pytest.raises(InputError, match=r"mono, where pytest looks too: Cannot read pyproject\.toml"):
        found({"pyproject.toml": "[oops"})
