"""Catalogue files that users write."""

import json
import re

import pytest
from locations import REPOSITORY

from auditor.cli.main import main
from auditor.core.errors import InputError
from auditor.mutation.catalog.load import load_catalog
from auditor.mutation.planting.stage import plant
from auditor.project.source import SourceFile

HEAD = 'version = 1\nfamily = "ours"\n[[operator]]\nname = "mine"\nsummary = "s"\nlesson = "l"\n'


@pytest.fixture
def write(tmp_path):
    def write(text):
        path = tmp_path / "ours.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return str(path)

    return write


def with_rule(rule):
    return f"{HEAD}rules = [{json.dumps(rule)}]\n"


def mutated(path, code):
    source = SourceFile("m.py", code, "utf-8")
    planted = plant([source], load_catalog([path]), honour_pragmas=True)
    return [source.with_mutant(mutant) for mutant in planted.mutants]


@pytest.mark.parametrize(
    ("rule", "code", "expected"),
    [
        ("$x.strip() -> $x", "y = (a or b).strip().lower()", ["y = (a or b).lower()"]),
        ("$x.strip() -> $x", "y = a.strip('x')", []),
        ("f($a, $a) -> $a", "f(x, x), f(x, y)", ["x, f(x, y)"]),
        ("f($a, $*rest) -> f($*rest)", "f(1); f(1, *b, c=2)", ["f(); f(1, *b, c=2)", "f(1); f(*b, c=2)"]),
        ("f($*all) -> f($*all, z=1)", "f()", ["f(z=1)"]),
        ("f($*all) -> f($*all, z=1)", "f(x for x in y)", ["f((x for x in y), z=1)"]),
        ("f($*all) -> g(0, $*all)", "f()", ["g(0)"]),
        ("[$a, $*rest] -> [$*rest]", "x = [1, 2, 3]", ["x = [2, 3]"]),
        ("[$*items] -> f($*items)", "x = [(1, 2), *b]", ["x = f((1, 2), *b)"]),
        ("$f($x, strict=True) -> $f($x)", "a.b(1, strict=True)", ["a.b(1)"]),
        ("$x.$m(0) -> $x.$m(1)", "a.b(0)", ["a.b(1)"]),
        ("f($x) -> $x.real", "f(1)", ["(1).real"]),
        ("f($x) -> $x * 2", "-f(a + b)", ["-((a + b) * 2)"]),
        ("f($a, $b) -> ($b, $a)", "g(f(1, 2))", ["g((2, 1))"]),
        ("'utf-8' -> 'ascii'", 'open(p, encoding="utf-8")', ["open(p, encoding='ascii')"]),
        ("limit -> 0", "limit = f(limit=x.limit) + limit", ["limit = f(limit=x.limit) + 0"]),
        ("$db.commit() -> pass", "db.commit(); x = db.commit()", ["pass; x = db.commit()"]),
        ("return $x -> return None", "def f(): return a, b", ["def f(): return None"]),
        ("raise $e from $cause -> raise $e", "raise A() from b", ["raise A()"]),
        ("await $x -> $x", "async def f(): await g()", ["async def f(): g()"]),
        ("$a + $b -> $a where not integer($b)", "a + 1, a + b", ["a + 1, a"]),
    ],
)
def test_rule_rewrites(write, rule, code, expected):
    assert mutated(write(with_rule(rule)), code) == expected


def test_manuals_example_works(write):
    manual = (REPOSITORY / "docs" / "catalog.md").read_text(encoding="utf-8")
    path = write(re.search(r"```toml\n(version.*?)```", manual, re.DOTALL)[1])
    assert mutated(path, "key = name.strip()") == ["key = name"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version = [", "not valid TOML"),
        (b"\xff\xfe", "not valid TOML"),
        ("", "has no version"),
        ("version = 2", "has version 2"),
        ("version = 1", "missing required field `family`"),
        (HEAD + 'rule = "a -> b"', "unknown field `rule`"),
        (HEAD.replace("mine", "My Own"), "operator[0].name"),
        (HEAD, "either `rules` or a `function`"),
        (HEAD + 'function = "os.system"', "unknown function 'os.system'"),
        (HEAD + 'function = "mutmut:number"', "unknown function"),
        (with_rule("a + b"), "exactly one ' -> '"),
        (with_rule("$a + -> $a"), "'$a +' is not Python"),
        (with_rule("f($a) -> $b"), "$b is not in the pattern"),
        (with_rule("f($a) -> f($a)"), "changes nothing"),
        (with_rule("$a -> not $a"), "would match everything"),
        (with_rule("if $a: pass -> pass"), "one simple statement"),
        (with_rule("f($*a, $*b) -> f()"), "two $* placeholders"),
        (with_rule("f($*a) -> $*a + 1"), "only stand for arguments"),
        (with_rule("f($a) -> '$a'"), "inside a string"),
        (with_rule("f($a) -> $a where shiny($a)"), "'shiny($a)' is not a condition"),
        (with_rule("f($a) -> $a where text($b)"), "$b is not in the pattern"),
        (with_rule("f($a)\n -> $a"), "one line"),
        (with_rule("a -> b").replace("mine", "le-to-lt"), "'le-to-lt' is defined in"),
    ],
)
def test_bad_file_is_refused_with_cause_and_remedy(write, text, cause):
    path = write(text)
    with pytest.raises(InputError) as caught:
        load_catalog(["default", path])
    assert cause in caught.value.cause
    assert "ours.toml" in caught.value.cause
    assert caught.value.remedy


def test_unknown_name_lists_the_known_ones(tmp_path):
    for name in ("boundry", str(tmp_path), "x" * 5000):
        with pytest.raises(InputError) as caught:
            load_catalog([name])
        assert "boundary" in caught.value.remedy


def test_loading_showing_and_planting_run_nothing_from_the_file(write, tmp_path):
    marker = tmp_path / "ran"
    code = "open('ran', 'w')"
    example = (
        f'[[operator.examples]]\ncode = "{code}"\nchange = ["w", "a"]\ncall = "{code}"\noriginal = ""\nmutant = ""'
    )
    path = write(with_rule(f"f() -> {code}") + example)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path)
        assert mutated(path, "f()") == [code]
        assert main(["catalog", "mine", "--catalog", path]) == 0
    assert not marker.exists()


def test_text_from_the_file_stays_text(write, capsys):
    path = write(with_rule("a -> b").replace('"s"', '"[red]x\\u001b[2J"'))
    assert main(["catalog", "--catalog", path]) == 0
    assert "[red]x\\x1b[2J" in capsys.readouterr().out
