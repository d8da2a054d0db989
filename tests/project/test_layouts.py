"""With no configuration, the code under test is told from the suite and from housekeeping."""

import json
from pathlib import Path

import pytest
from locations import SAMPLE_FOLDER
from sample_trees import CODE, suite_importing, write_tree

from auditor.project.discovery import discover
from auditor.project.model import Options

PROJECTS = sorted(case.parent for case in (SAMPLE_FOLDER / "projects").glob("*/case.json"))
TEST = suite_importing("shop")

# name -> (files, the sources, their import roots)
LAYOUTS = {
    "single module": ({"shop.py": CODE, "test_shop.py": TEST, "setup.py": ""}, ["shop.py"], ["."]),
    "flat, with housekeeping": (
        {"shop/__init__.py": CODE, "tests/test_shop.py": TEST, "tests/helpers.py": CODE}
        | {"docs/conf.py": CODE, "examples/demo.py": CODE, "noxfile.py": CODE, "build/lib/shop/__init__.py": CODE},
        ["shop/__init__.py"],
        ["."],
    ),
    "src, not installed": (
        {"src/shop/__init__.py": CODE, "tests/test_shop.py": TEST, "release.py": CODE},
        ["src/shop/__init__.py"],
        ["src"],
    ),
    "src, imported as a package": (
        {"src/shop.py": CODE, "tests/test_shop.py": suite_importing("src.shop")},
        ["src/shop.py"],
        ["."],
    ),
    "namespace": (
        {"src/acme/shop/cart.py": CODE, "tests/test_cart.py": suite_importing("acme.shop.cart")},
        ["src/acme/shop/cart.py"],
        ["src"],
    ),
    "tests inside the package": (
        {"shop/__init__.py": CODE, "shop/tests/__init__.py": "", "shop/tests/util.py": CODE, "shop/test_a.py": TEST},
        ["shop/__init__.py"],
        ["."],
    ),
    "doctests only": (
        {"shop/__init__.py": CODE, "pytest.ini": "[pytest]\ntestpaths = shop\naddopts = --doctest-modules"},
        ["shop/__init__.py"],
        ["."],
    ),
    "product modules that sound like tests": (
        {"shop/__init__.py": "", "shop/ab_test.py": CODE, "shop/testing/fakes.py": CODE, "tests/test_a.py": TEST},
        ["shop/__init__.py", "shop/ab_test.py", "shop/testing/fakes.py"],
        ["."],
    ),
    "tests under the project's own pattern": (
        {"shop.py": CODE, "check_shop.py": "def check_it(): ...", "tox.ini": "[pytest]\npython_files = check_*.py"},
        ["shop.py"],
        ["."],
    ),
    "tests that pytest would overlook": ({"shop.py": CODE, "verify.py": TEST}, ["shop.py"], ["."]),
    "a tested package with a housekeeping name": (
        {"shop.py": CODE, "tools/__init__.py": CODE, "scripts/go.py": CODE, "test_a.py": suite_importing("tools")},
        ["shop.py", "tools/__init__.py"],
        ["."],
    ),
    "examples that the tests import": (
        {"shop.py": CODE, "examples/__init__.py": CODE, "test_a.py": TEST, "test_b.py": suite_importing("examples")},
        ["shop.py"],
        ["."],
    ),
    "an environment and mutmut's output": (
        {"shop.py": CODE, "test_shop.py": TEST, "env/pyvenv.cfg": "", "env/lib/dep.py": CODE}
        | {"mutants/shop.py": CODE, "mutants/shop.py.meta": "{}", "__MACOSX/._shop.py": ""},
        ["shop.py"],
        ["."],
    ),
    "several packages in one repository": (
        {"packages/a/pyproject.toml": "", "packages/a/src/shop/__init__.py": CODE, "packages/a/tests/test_a.py": TEST}
        | {"packages/a/docs/conf.py": CODE},
        ["packages/a/src/shop/__init__.py"],
        ["packages/a/src"],
    ),
    "a folder on pytest's pythonpath": (
        {"app/shop.py": CODE, "tests/test_a.py": TEST, "pyproject.toml": "[tool.pytest]\npythonpath = ['app']"},
        ["app/shop.py"],
        ["app"],
    ),
    "a script that is tested as a process": (
        {"shop.py": CODE, "bin/report.py": CODE, "tests/test_a.py": "def test_it():\n    assert run('bin/report.py')"},
        ["bin/report.py", "shop.py"],
        ["."],
    ),
    "hidden files and installed packages": (
        {"shop.py": CODE, ".hook.py": CODE, ".ci/go.py": CODE, "deps/site-packages/dep.py": CODE},
        ["shop.py"],
        ["."],
    ),
    "housekeeping names below the top of a project": (
        {"app/scripts/go.py": CODE, "shop/__init__.py": "", "shop/setup.py": CODE, "shop/tools/cut.py": CODE},
        ["app/scripts/go.py", "shop/__init__.py", "shop/setup.py", "shop/tools/cut.py"],
        ["."],
    ),
    "a package named build": (
        {"build/__init__.py": "", "build/env/make.py": CODE, "test_a.py": suite_importing("build")},
        ["build/__init__.py", "build/env/make.py"],
        ["."],
    ),
    "a package beside src": (
        {"src/shop.py": CODE, "extra/__init__.py": CODE, "loose/go.py": CODE},
        ["extra/__init__.py", "src/shop.py"],
        [".", "src"],
    ),
    "nothing but housekeeping": ({"bin/go.py": CODE, "setup.py": "", "build/lib/go.py": ""}, ["bin/go.py"], ["."]),
    "nothing but tested examples": (
        {"examples/go.py": CODE, "docs/conf.py": CODE, "test_a.py": suite_importing("examples.go")},
        ["examples/go.py"],
        ["."],
    ),
    "housekeeping reached through other code": (
        {"shop.py": "import tools.a", "tools/a.py": "from tools import b", "tools/b.py": CODE, "tools/c.py": CODE},
        ["shop.py", "tools/a.py", "tools/b.py"],
        ["."],
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout(tmp_path, name):
    files, sources, roots = LAYOUTS[name]
    project = discover(write_tree(tmp_path, files), Options())
    assert [source.path for source in project.sources] == sources
    assert list(project.import_roots) == roots


@pytest.mark.parametrize("root", PROJECTS, ids=lambda root: root.name)
def test_sample_project_has_its_required_files_as_source_and_no_test(root):
    project = discover(root, Options())
    sources = {source.path for source in project.sources}
    assert {place["file"] for place in json.loads((root / "case.json").read_bytes())["must_mutate"]} <= sources
    assert project.test_files
    assert not [path for path in sources if Path(path).name.startswith(("test_", "conftest"))]


def test_sources_are_named_by_the_fewest_paths(tmp_path):
    files = {"src/shop/__init__.py": "", "src/shop/cart/sums.py": CODE, "tests/test_a.py": TEST}
    project = discover(write_tree(tmp_path, files), Options())
    assert (project.source_labels, project.source_reason) == (("src/shop",), "src layout")


def test_an_undecodable_file_is_a_finding_and_the_rest_go_on(tmp_path):
    project = discover(write_tree(tmp_path, {"shop.py": CODE, "old.py": b"x = 1\ny = 2\nz = '\xe9'\n"}), Options())
    assert [source.path for source in project.sources] == ["shop.py"]
    assert [(finding.code, finding.file) for finding in project.findings] == [("unparsable-file", "old.py")]


def test_a_file_of_blank_lines_is_skimmed_in_linear_time(tmp_path):
    files = {"shop/__init__.py": CODE, "shop/ab_test.py": "\n" * 300_000 + "x = 'def test_'"}
    assert len(discover(write_tree(tmp_path, files), Options()).sources) == 2


def sources_among(root, files):
    return [source.path for source in discover(write_tree(root, files), Options()).sources]


@pytest.mark.parametrize(
    ("test", "pythonpath", "is_source"),
    [
        ("from scripts.go import *", "", True),
        ("from scripts import (\n    stop,\n    go as run,\n)", "", True),
        ("importlib.import_module('scripts.go')", "", True),
        ("run([python, '-m', 'scripts.go'])", "", True),
        ("import go", "scripts", True),
        ("sys.path.append('scripts')\nimport go", "", True),
        ("import go", "", False),
        ("sys.path.append('scripts')", "scripts", False),
        ("run('cargo.py')", "", False),
    ],
)
def test_a_script_is_source_if_the_tests_reach_it(tmp_path, test, pythonpath, is_source):
    files = {"shop.py": CODE, "scripts/go.py": CODE, "test_a.py": test}
    files["pytest.ini"] = f"[pytest]\npythonpath = {pythonpath}"
    assert sources_among(tmp_path, files) == ["scripts/go.py"] * is_source + ["shop.py"]


@pytest.mark.parametrize("file", ["setup.py", "scripts/shop.py", "scripts/json.py"])
def test_a_name_that_means_something_else_does_not_make_a_script_source(tmp_path, file):
    test = "import json.tool, shop\nnames = 'scripts', 'setup.py', 'shop.py'"
    assert sources_among(tmp_path, {"shop.py": CODE, file: CODE, "test_a.py": test}) == ["shop.py"]


@pytest.mark.parametrize(
    ("file", "text", "is_shipped"),
    [
        ("pyproject.toml", "[tool.setuptools]\npackages = ['tools.cut', 'docs']", True),
        ("pyproject.toml", "[tool.setuptools]\npy-modules = ['tools']", True),
        ("src/shop.egg-info/top_level.txt", "docs\ntools\n", True),
        ("vendor/dep/dep.egg-info/top_level.txt", "tools\n", False),
        ("notes.txt", "tools\n", False),
    ],
)
def test_what_the_packaging_ships_is_source_except_for_docs(tmp_path, file, text, is_shipped):
    files = {"shop.py": CODE, "tools/cut.py": CODE, "docs/conf.py": CODE, file: text}
    assert sources_among(tmp_path, files) == ["shop.py"] + ["tools/cut.py"] * is_shipped


def test_what_the_tests_import_and_the_packaging_omits_is_a_helper(tmp_path):
    files = {"shop.py": CODE, "extra.py": CODE, "tools/fake.py": CODE, "test_a.py": suite_importing("tools.fake")}
    files["pyproject.toml"] = "[tool.setuptools]\npy-modules = ['shop']"
    assert discover(write_tree(tmp_path, files), Options()).test_files == ("test_a.py", "tools/fake.py")


@pytest.mark.parametrize(
    ("names", "pythonpath", "root"),
    [
        (["lib/shop.py"], "", "lib"),
        (["python/app/src/shop.py"], "", "python/app/src"),
        (["app/shop.py"], "app", "app"),
        (["app/shop.py"], ".", "."),
        (["week-1/app/shop.py"], "", "week-1"),
        (["app/my-script.py"], "", "."),
        (["src/__init__.py"], "", "src"),
        (["app/__init__.py", "app/lib/__init__.py"], "", "."),
        (["my-app/__init__.py"], "my-app", "my-app"),
    ],
)
def test_the_import_root_of_code_that_no_test_imports(tmp_path, names, pythonpath, root):
    files = dict.fromkeys(names, CODE) | {"pytest.ini": f"[pytest]\npythonpath = {pythonpath}"}
    assert discover(write_tree(tmp_path, files), Options()).import_roots == (root,)


@pytest.mark.parametrize(
    ("names", "labels", "reason"),
    [
        (["shop.py"], ("shop.py",), "single module"),
        (["a.py", "b.py"], ("a.py", "b.py"), "flat layout"),
        (["shop/__init__.py"], ("shop",), "flat layout"),
        (["shop/__init__.py", "shop/conftest.py"], ("shop",), "flat layout"),
        (["lib/shop/cart.py"], ("lib/shop",), "lib layout"),
        (["a.py", "app/b.py"], ("a.py", "app"), "the Python code outside the tests"),
        (["scripts/go.py"], ("scripts",), "the only Python code outside the tests"),
    ],
)
def test_the_layout_is_described(tmp_path, names, labels, reason):
    project = discover(write_tree(tmp_path, dict.fromkeys(names, CODE)), Options())
    assert (project.source_labels, project.source_reason) == (labels, reason)
