"""`[tool.audit]`, mutmut's paths, and the options that override them."""

import re
import tomllib

import pytest
from locations import REPOSITORY
from sample_trees import CODE, write_tree

from auditor.core.errors import InputError
from auditor.project.discovery import discover
from auditor.project.model import Options

FILES = {"shop/__init__.py": "", "shop/cart.py": CODE, "shop/gen/api.py": CODE, "other.py": CODE}


@pytest.fixture
def configured(tmp_path):
    def configure(text, file="pyproject.toml", **options):
        return discover(write_tree(tmp_path, FILES | {file: text}), Options(**options))

    return configure


def paths(project):
    return [source.path for source in project.sources]


def test_every_setting_is_read(configured, tmp_path):
    project = configured(
        "[tool.audit]\nversion = 1\nsource = 'shop'\nexclude = ['*/gen/*']\njobs = 3\nengine = 'plain'\n"
        "catalog = ['mutmut', 'bugs.toml']\nfail-under = 80\ntimeout = 2.5\npytest-args = '-m \"not slow\"'"
    )
    assert paths(project) == ["shop/__init__.py", "shop/cart.py"]
    assert (project.jobs, project.engine, project.fail_under, project.timeout) == (3, "plain", 80, 2.5)
    assert project.catalogs == ("mutmut", str(tmp_path / "bugs.toml"))
    assert project.pytest_args == ("-m", "not slow")


def test_options_override_settings(configured):
    text = "[tool.audit]\nsource = ['shop']\nexclude = ['other.py']\njobs = 3\nfail-under = 80"
    project = configured(text, source=("other.py",), jobs=1, fail_under=0)
    assert (paths(project), project.jobs, project.fail_under) == (["other.py"], 1, 0)


def test_underscores_a_bom_and_crlf_are_accepted(configured):
    assert configured("\ufeff[tool.audit]\r\nfail_under = 75\r\n").fail_under == 75


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("pyproject.toml", "[tool.mutmut]\nsource_paths = ['shop/']\ndo_not_mutate = ['*gen*', '*__init__.py']"),
        ("pyproject.toml", "[tool.mutmut]\npaths_to_mutate = 'shop/cart.py'"),
        ("pyproject.toml", "[tool.mutmut]\nonly_mutate = ['shop/cart.py']"),
        ("setup.cfg", "[mutmut]\rpaths_to_mutate = shop/cart.py  # the rest is generated\r"),
        ("setup.cfg", "[mutmut]\npaths_to_mutate =\n    shop/cart.py\n"),
    ],
)
def test_mutmuts_paths_are_honoured(configured, file, text):
    assert paths(configured(text, file)) == ["shop/cart.py"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[tool.audit", "Cannot read pyproject.toml"),
        ("[tool.audit]".encode("utf-16"), "saved as UTF-8"),
        ("[tool]\naudit = 1", "`tool.audit` is not a table"),
        ("tool = 1", "`tool` is not a table"),
        ("[tool.audit]\nsorce = []", "Did you mean `source`?"),
        ("[tool.audit]\njobs = true", "`jobs` must be a whole number"),
        ("[tool.audit]\nfail-under = '80%'", "fail-under = 80"),
        ("[tool.audit]\nfail-under = 1\nfail_under = 2", "twice"),
        ("[tool.audit]\ntimeout = inf", "`timeout` must be"),
        ("[tool.audit]\ntimeout = 0", "`timeout` must be a number of seconds above 0"),
        ("[tool.audit]\njobs = 1025", "from 1 to 1024"),
        ("[tool.audit]\nfail-under = -1", "from 0 to 100"),
        ("[tool.audit]\npython = ''", "`python` must be a path"),
        ("[tool.audit]\npython = 3.12", "`python` must be a path"),
        ("[tool.audit]\ndismiss = ['a']", "`dismiss` must be a table"),
        ("[tool.audit]\ndismiss = { a = 'why', b = ' ' }", "each with a reason"),
        ("[tool.audit]\ndismiss = { a = true }", "each with a reason"),
        ("[tool.audit]\nengine = ['fast']", "`engine` must be"),
        ("[tool.audit]\nnovel = 1\nversion = 2", "`version` must be 1"),
        ("[tool.audit]\npytest-args = '-k \"a'", "cannot split"),
        ("[tool.audit]\nsource = ['gone']", "[tool.audit] names gone"),
        ("[tool.audit]\nexclude = ['*']", "exclude every source file"),
        ("[tool.mutmut]\nsource_paths = 3", "`source_paths` cannot be 3"),
    ],
)
def test_bad_settings_get_a_cause_and_a_remedy(configured, text, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        configured(text)
    assert re.match(r"Make|Write|Did you mean|For example|Keep|Give|Loosen", caught.value.remedy)


@pytest.mark.parametrize("option", [{"jobs": 0}, {"fail_under": 101}, {"fail_under": float("nan")}, {"engine": "x"}])
def test_options_are_held_to_the_same_rules(configured, option):
    with pytest.raises(InputError, match=r"cannot be .*\nGive"):
        configured("", **option)


def test_the_manuals_example_works(tmp_path):
    manual = (REPOSITORY / "docs/configuration.md").read_text(encoding="utf-8")
    example = re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1]
    project = discover(write_tree(tmp_path, {"src/shop/cart.py": CODE, "pyproject.toml": example}), Options())
    assert (project.source_reason, project.fail_under) == ("from [tool.audit]", 80)


def test_values_at_the_edge_of_their_range_are_accepted(configured):
    project = configured("[tool.audit]\njobs = 1024\nfail-under = 100\ntimeout = 0.5\ndismiss = { a = 'why' }")
    assert (project.jobs, project.fail_under, project.timeout, project.dismissed) == (1024, 100, 0.5, {"a": "why"})


@pytest.mark.parametrize("key", ["source", "exclude", "python", "catalog", "engine", "pytest-args", "dismiss"])
def test_the_example_in_a_remedy_is_a_setting(configured, key):
    with pytest.raises(InputError) as caught:
        configured(f"[tool.audit]\n{key} = false")
    assert list(tomllib.loads(caught.value.remedy.removeprefix("For example: "))) == [key]


def test_a_broken_ini_file_is_refused(configured):
    with pytest.raises(InputError, match=r"^Cannot read setup\.cfg"):
        configured("stray\n[mutmut]", "setup.cfg")


@pytest.mark.parametrize("pattern", ["shop/gen", "./shop/gen/", "shop\\gen", "shop/g*", "*/shop/gen/*", "*api.py"])
def test_exclude_takes_files_folders_and_patterns(configured, pattern):
    project = configured(f"[tool.audit]\nexclude = '{pattern}'")
    assert paths(project) == ["other.py", "shop/__init__.py", "shop/cart.py"]
    assert project.source_reason == "flat layout; 1 excluded by the settings"


@pytest.mark.parametrize(("setting", "options"), [("source = 'other.py'", {}), ("", {"source": ("o*.py", "shop/gen")})])
def test_mutmuts_choice_of_source_yields_to_ours(configured, setting, options):
    text = f"[tool.mutmut]\nsource_paths = ['shop']\nonly_mutate = ['shop/cart.py']\n[tool.audit]\n{setting}"
    assert paths(configured(text, **options)) == ["other.py"] + ["shop/gen/api.py"] * bool(options)


def test_mutmuts_table_hides_setup_cfg_even_when_empty(configured, tmp_path):
    write_tree(tmp_path, {"setup.cfg": "[mutmut]\npaths_to_mutate = other.py"})
    assert len(paths(configured("[tool.mutmut]"))) == len(FILES)


def test_mutmuts_test_selection_becomes_pytests_arguments(configured):
    text = "[mutmut]\npytest_add_cli_args_test_selection =\n  -k\n  sum[1,2]\ntests_dir = unit, e2e"
    assert configured(text, "setup.cfg").pytest_args == ("-k", "sum[1,2]", "unit", "e2e")
    assert configured("[tool.audit]\npytest-args = ['-x']").pytest_args == ("-x",)
    assert configured("[tool.audit]\npytest-args = ['-x']", pytest_args=("-q",)).pytest_args == ("-q",)
