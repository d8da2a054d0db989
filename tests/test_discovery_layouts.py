"""With no configuration, the code under test is told from the suite and from housekeeping."""

import json
from pathlib import Path

import pytest
from sample_trees import CODE, suite_importing, write_tree

from auditor.project.discover import discover
from auditor.project.model import Options

PROJECTS = sorted(case.parent for case in (Path(__file__).parent / "projects").glob("*/case.json"))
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
