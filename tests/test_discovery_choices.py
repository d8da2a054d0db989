"""The source, the interpreter and the files to copy, as the caller or the tree chooses them."""

import os
import sys

import pytest
from sample_trees import CODE, suite_importing, write_tree

from auditor.errors import InputError
from auditor.project import tree
from auditor.project.discover import discover
from auditor.project.model import Options

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs symlinks and POSIX environments")


@pytest.fixture
def root(tmp_path):
    files = {"shop/__init__.py": "", "shop/cart.py": CODE, "shop/tax.py": CODE, "test_a.py": suite_importing("shop")}
    return write_tree(tmp_path / "project", files)


def sources(root, **options):
    return [source.path for source in discover(root, Options(**options)).sources]


def refusal(root, **options):
    with pytest.raises(InputError) as caught:
        discover(root, Options(**options))
    assert caught.value.remedy
    return str(caught.value)


def make_environment(folder):
    write_tree(folder, {"pyvenv.cfg": "", "bin/activate": ""})
    (folder / "bin/python").symlink_to(sys.executable)
    return folder / "bin/python"


@pytest.mark.parametrize("name", ["shop/cart.py", "./shop/cart.py", "shop/c*.py", "project/shop/cart.py"])
def test_source_is_found_from_the_root_or_the_current_folder(root, name, monkeypatch):
    monkeypatch.chdir(root.parent)
    assert sources(root, source=(name,)) == ["shop/cart.py"]


def test_the_root_as_source_leaves_the_tests_out(root):
    assert sources(root, source=(".",)) == ["shop/__init__.py", "shop/cart.py", "shop/tax.py"]


@pytest.mark.parametrize(
    ("name", "message"),
    [("shop.cart", "Did you mean shop/cart.py?"), ("shpo", "Did you mean shop?"), ("..", "lies outside")],
)
def test_a_wrong_source_is_refused(root, name, message):
    assert message in refusal(root, source=(name,))


def test_a_path_that_is_no_project_is_refused(root, tmp_path):
    assert "no such folder" in refusal(root / "gone")
    assert "--source" in refusal(root / "shop/cart.py")
    assert "no Python files" in refusal(write_tree(tmp_path / "a", {"notes.txt": ""}))
    assert "only tests" in refusal(write_tree(tmp_path / "b", {"test_a.py": "", "setup.py": ""}))


@posix_only
def test_the_projects_environment_is_used_unresolved_and_not_copied(root):
    python = make_environment(root / ".venv")
    project = discover(root, Options())
    assert project.python == python
    assert not [path for path in project.files if path.startswith(".venv")]


@posix_only
def test_the_option_names_an_interpreter_or_an_environment(root, tmp_path):
    make_environment(root / ".venv")
    python = make_environment(tmp_path / "other")
    assert discover(root, Options(python=str(python))).python == python
    assert discover(root, Options(python=str(tmp_path / "other"))).python == python


def test_an_unusable_interpreter_is_refused(root):
    assert "was not found" in refusal(root, python="no-such-python")
    assert "neither a program" in refusal(root, python=str(root / "shop"))
    write_tree(root, {".venv/pyvenv.cfg": ""})
    assert "no working interpreter" in refusal(root)


@posix_only
def test_a_strangers_tree_has_no_say(root, tmp_path):
    make_environment(root / ".venv")
    write_tree(root, {"pyproject.toml": "[tool.audit]\nexclude = ['shop/tax.py']\nfail-under = 1"})
    (root / "secret").symlink_to(write_tree(tmp_path / "outside", {"key": "x"}))
    project = discover(root, Options(sandbox=True))
    assert (str(project.python), project.fail_under, len(project.sources)) == (sys.executable, None, 3)
    assert "secret" not in project.files


@posix_only
def test_links_are_copied_but_not_followed_and_pipes_are_left_out(root):
    (root / "loop").symlink_to(".")
    (root / "alias.py").symlink_to("shop/cart.py")
    os.mkfifo(root / "pipe.py")
    project = discover(root, Options())
    assert {"loop", "alias.py"} <= set(project.files)
    assert "pipe.py" not in project.files
    assert len(project.sources) == 3


def test_the_repository_is_copied_only_for_code_that_uses_it(root):
    write_tree(root, {".git/HEAD": "ref: refs/heads/main"})
    assert ".git/HEAD" not in discover(root, Options()).files
    write_tree(root, {"shop/version.py": "run(['git', 'describe'])"})
    assert ".git/HEAD" in discover(root, Options()).files


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_BYTES", "MAX_DEPTH"])
def test_a_tree_past_a_limit_is_refused(root, limit, monkeypatch):
    write_tree(root, {"a/b/c/data": ""})
    monkeypatch.setattr(tree, limit, 2)
    assert "more than" in refusal(root)


def test_pytest_arguments_that_point_into_the_project_become_relative(root):
    args = (f"{root}/test_a.py::test_it", f"--rootdir={root}", "-k", "a or b", "/elsewhere")
    expected = ("test_a.py::test_it", "--rootdir=.", "-k", "a or b", "/elsewhere")
    assert discover(root, Options(pytest_args=args)).pytest_args == expected
