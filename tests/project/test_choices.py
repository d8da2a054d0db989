"""The source, the interpreter and the files to copy, as the caller or the tree chooses them."""

import os
import re
import sys

import pytest
from sample_trees import CODE, suite_importing, write_tree

from auditor.core.errors import InputError
from auditor.project import tree
from auditor.project.discovery import discover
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
    assert re.match(r"Give|Did you mean|Audit|Create|Name|Leave", caught.value.remedy)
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
    [
        ("shop.cart", "Did you mean shop/cart.py?"),
        ("tax", "Did you mean shop/tax.py?"),
        ("shpo", "Did you mean shop?"),
        ("..", "lies outside"),
    ],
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


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_BYTES", "MAX_DEPTH"])
def test_a_tree_past_a_limit_is_refused(root, limit, monkeypatch):
    write_tree(root, {"a/b/c/data": ""})
    monkeypatch.setattr(tree, limit, 2)
    assert "more than" in refusal(root)


def test_pytest_arguments_that_point_into_the_project_become_relative(root):
    args = (f"{root}/test_a.py::test_it", f"--rootdir={root}", "-k", "a or b", "/elsewhere")
    expected = ("test_a.py::test_it", "--rootdir=.", "-k", "a or b", "/elsewhere")
    assert discover(root, Options(pytest_args=args)).pytest_args == expected


@posix_only
def test_pytest_arguments_that_reach_the_project_through_a_link_become_relative(root, tmp_path, monkeypatch):
    (tmp_path / "link").symlink_to(root)
    monkeypatch.chdir(root / "shop")
    project = discover(tmp_path / "link", Options(pytest_args=(f"-c{tmp_path}/link/tox.ini", "test_a.py")))
    assert project.pytest_args == ("-ctox.ini", "test_a.py")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("test_a.py", ["test_a.py"]),
        ("tests", ["tests/util.py"]),
        ("tests/*", ["tests/__init__.py", "tests/util.py"]),
        ("scripts", ["scripts/go.py"]),
        ("plugin", ["plugin/hook.py"]),
    ],
)
def test_naming_a_source_overrules_the_layout(root, name, expected):
    write_tree(root, {"tests/__init__.py": "\n", "tests/util.py": CODE, "tests/test_b.py": CODE})
    write_tree(root, dict.fromkeys(["scripts/go.py", "scripts/.old.py", "scripts/tests/util.py"], CODE))
    write_tree(root, dict.fromkeys(["plugin/setup.py", "plugin/hook.py"], CODE))
    project = discover(root, Options(source=(name,)))
    assert [source.path for source in project.sources] == expected
    assert set(project.test_files).isdisjoint(expected)


@pytest.mark.parametrize(("file", "message"), [("a.txt", "no Python source."), ("test_b.py", "source besides tests.")])
def test_a_folder_without_source_is_refused(root, file, message):
    assert message in refusal(write_tree(root, {f"data/{file}": CODE}), source=("data",))


def test_the_root_has_the_first_claim_on_a_source_and_the_current_folder_on_a_catalogue(root, monkeypatch):
    write_tree(root, {"tax.py": CODE, "both.toml": "", "shop/both.toml": "", "root.toml": ""})
    monkeypatch.chdir(root / "shop")
    project = discover(root, Options(source=("tax.py",), catalogs=("both.toml", "root.toml", "gone.toml")))
    assert project.source_labels == ("tax.py",)
    assert project.catalogs == tuple(str(root / name) for name in ("shop/both.toml", "root.toml", "shop/gone.toml"))


@posix_only
def test_a_tilde_is_the_home_folder(root, monkeypatch):
    monkeypatch.setenv("HOME", str(root.parent))
    project = discover("~/project", Options(write_tests="~/test_new.py"))
    assert (project.root, project.write_tests) == (root, root.parent / "test_new.py")


@posix_only
def test_the_option_beats_the_setting_which_beats_the_environments(root):
    def choice(**options):
        project = discover(root, Options(**options))
        return project.python, project.python_reason

    plain = make_environment(root / "venv")
    assert choice() == (plain, "the project's venv")
    assert (make_environment(root / ".venv"), "the project's .venv") == choice()
    write_tree(root, {"pyproject.toml": "[tool.audit]\npython = 'envs/a'"})
    assert "`python` in [tool.audit] names envs/a" in refusal(root)
    assert (make_environment(root / "envs/a"), "from [tool.audit]") == choice()
    assert choice(python="venv/bin/python") == (plain, "from --python")


@posix_only
def test_a_bare_name_is_a_command_before_it_is_a_path(root, tmp_path, monkeypatch):
    make_environment(root / "python")
    python = make_environment(tmp_path / "other")
    monkeypatch.setenv("PATH", str(python.parent))
    assert discover(root, Options(python="python")).python == python


@posix_only
def test_a_strangers_tree_does_not_supply_the_named_interpreter(root):
    make_environment(root / "own")
    assert "was not found" in refusal(root, python="own/bin/python", sandbox=True)
    assert "neither a program" in refusal(root, python="own/bin/activate")


def test_there_is_one_job_for_each_usable_core(root, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    monkeypatch.setattr(os, "sched_getaffinity", {0: {0, 2, 5}}.get, raising=False)
    assert discover(root, Options()).jobs == 3
    monkeypatch.delattr(os, "sched_getaffinity")
    assert discover(root, Options()).jobs == 8
    monkeypatch.setattr(os, "cpu_count", lambda: None)
    assert discover(root, Options()).jobs == 1


@pytest.mark.parametrize(
    ("options", "switched_on"),
    [
        ({}, {"honours_pragmas"}),
        ({"cache": True, "matrix": True}, {"honours_pragmas", "cache", "matrix"}),
        ({"cache": True, "sandbox": True}, {"sandbox"}),
        ({"explain": True}, {"honours_pragmas", "explain"}),
        ({"write_tests": "test_new.py"}, {"honours_pragmas", "explain"}),
        ({"hints": 1}, {"honours_pragmas"}),
        ({"hints": 2}, {"honours_pragmas"}),
        ({"hints": 3}, {"honours_pragmas", "explain"}),
    ],
)
def test_what_an_option_implies(root, options, switched_on, monkeypatch):
    monkeypatch.chdir(root)
    project = discover(root, Options(**options))
    switches = ("honours_pragmas", "cache", "matrix", "sandbox", "explain")
    assert {name for name in switches if getattr(project, name)} == switched_on


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"write_tests": "test_a.py"}, "never overwrites"),
        ({"write_tests": "gone/test_new.py"}, "no folder that you can write to"),
        ({"write_tests": "test_a.py/test_new.py"}, "no folder that you can write to"),
        ({"write_tests": "shop/test_new.py"}, "no folder that you can write to"),
        ({"write_tests": "test_new.py", "hints": 1}, "--hints withholds"),
        *[({"hints": level}, f"`hints` cannot be {level!r}") for level in (0, 4, True, "2")],
    ],
)
def test_unusable_hints_and_test_files_are_refused(root, options, message, monkeypatch):
    monkeypatch.chdir(root)
    monkeypatch.setattr(os, "access", lambda path, mode: (path, mode) != (root / "shop", os.W_OK))
    assert message in refusal(root, **options)


@pytest.mark.parametrize("pattern", ["shop/*", "shop/*.py"])
def test_a_pattern_takes_the_code_that_it_matches_and_leaves_the_suite(tmp_path, pattern):
    code = ["shop/__init__.py", "shop/a.py", "shop/ab_test.py"]
    write_tree(tmp_path, dict.fromkeys([*code, "shop/tests/util.py"], CODE) | {"shop/tests/test_a.py": "def test(): 1"})
    assert [source.path for source in discover(tmp_path, Options(source=(pattern,))).sources] == code


@pytest.mark.parametrize("folder", ["example", "bench"])
def test_an_example_that_a_test_imports_is_no_source(tmp_path, folder):
    write_tree(tmp_path, {"shop.py": CODE, f"{folder}/use.py": CODE, "tests/test_a.py": f"import shop, {folder}.use"})
    assert [source.path for source in discover(tmp_path, Options()).sources] == ["shop.py"]


def test_a_declared_encoding_holds_with_old_mac_line_ends(tmp_path):
    (tmp_path / "shop.py").write_bytes(b"# coding: latin-1\rx = '\xe9'\r")
    assert discover(tmp_path, Options()).sources[0].text == "# coding: latin-1\rx = 'é'\r"
