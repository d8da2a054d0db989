"""Spans, names and ids of planted mutants, on plain files and odd ones."""

import json
import re

import pytest
from locations import SAMPLE_FOLDER

from auditor.mutation.catalog.load import load_catalog
from auditor.mutation.planting.stage import plant
from auditor.project.source import SourceFile

DEFAULT = load_catalog(["default"])
BOUNDARY = load_catalog(["boundary"])
EVERYTHING = load_catalog(["default", "mutmut"])
CASES = sorted((SAMPLE_FOLDER / "projects").glob("*/case.json"))

BUSY = '''\
import math
LIMIT = 3 - 1;  OTHER = [LIMIT * 2 , -1 ,]
@decorate(1 < 2)
async def walk(items, step=1 + 1, *rest, flag: bool = True) -> "int":
    """Doc."""
    total = 0 ; seen = ()
    async for index , item in items(
        step,  # why
        not flag,
    ):
        if(index)and item is not None or \\
                total >= 10: continue
        total += min(item -
                     1, LIMIT)
        seen = sorted(x for x in seen if x[0])
        yield f"{total + 1:>{step * 2}} # {item !r}  {{}} {'a' if flag else 0}"
    try: total //= len(seen[1:step])
    except (KeyError, ValueError)  : raise
    match total, step:
        case 0, -1 | 2.5: del seen[0]
        # between
        case {"a": True, 5: [x, *_]} if x > 0:
            print("""a
  b""", x)
        case Point(x=1) | None: return
class Box:
    size: int = 1 << 2
    grow = lambda self, n=0: (n, self.size ** n)
'''

VARIANTS = {
    "lf": BUSY.encode(),
    "crlf": BUSY.replace("\n", "\r\n").encode(),
    "cr": BUSY.replace("\n", "\r").encode(),
    "mixed": BUSY.replace(":\n", ":\r\n").encode(),
    "tabs": BUSY.replace("    ", "\t").encode(),
    "bom-no-final-newline": BUSY.rstrip().encode("utf-8-sig"),
    "latin-1": ("# coding: latin-1\n" + BUSY.replace("LIMIT =", "é = 'ü\x85'; LIMIT =")).encode("latin-1"),
    "form-feeds": ("\f" + BUSY.replace("class", "\f\n\fclass").replace("    total = 0", "\f    total = 0")).encode(),
    "non-bmp": BUSY.replace("LIMIT =", "s = '\U0001f600\u2028'; LIMIT =").encode(),
    "lone-backslash": BUSY.replace("class", "\\\nclass").encode(),
}


def planted(code, catalog=DEFAULT):
    return plant([SourceFile("m.py", code, "utf-8")], catalog, honour_pragmas=True)


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("data", VARIANTS.values(), ids=VARIANTS)
def test_spans_are_exact_and_every_mutant_compiles(data):
    source = SourceFile.decode("m.py", data)
    result = plant([source], EVERYTHING, honour_pragmas=True)

    assert result.unparsable == {}
    assert len(result.mutants) >= len(planted(BUSY, EVERYTHING).mutants) > 150
    for mutant in result.mutants:
        start, end = source.span(mutant)
        assert source.text[start:end] == mutant.original != mutant.replacement
        compile(source.with_mutant(mutant).encode(source.encoding), "m.py", "exec")


@pytest.mark.parametrize(("variant", "foreign"), [("crlf", r"(?<!\r)\n|\r(?!\n)"), ("cr", r"\n")])
def test_line_ends_are_kept(variant, foreign):
    source = SourceFile.decode("m.py", VARIANTS[variant])
    mutants = plant([source], EVERYTHING, honour_pragmas=True).mutants
    assert [mutant for mutant in mutants if re.search(foreign, source.with_mutant(mutant))] == []


def test_columns_count_characters():
    (mutant,) = planted("x = 1\r\ny = '\U0001f600', a <= b\r\n", BOUNDARY).mutants
    assert (mutant.line, mutant.column, mutant.end_line, mutant.end_column) == (2, 10, 2, 16)
    assert (mutant.family, mutant.operator, mutant.status) == ("boundary", "le-to-lt", "error")
    assert (mutant.original, mutant.replacement) == ("a <= b", "a < b")


def test_span_in_a_long_expression_is_small():
    (mutant,) = planted("x = (first  # why\n  <= second)", BOUNDARY).mutants
    assert (mutant.line, mutant.original, mutant.replacement) == (2, "<=", "<")


@pytest.mark.parametrize(("code", "original"), [("(a\r<= b)", "<="), ("a" * 200 + " <= b", "<=")], ids=["cr", "wide"])
def test_an_expression_is_shown_whole_only_if_it_fits_on_a_line(code, original):
    assert [mutant.original for mutant in planted(code, BOUNDARY).mutants] == [original]


def test_of_two_mutants_that_start_together_the_wider_comes_first():
    mutants = planted("x = a < b and c").mutants
    assert (mutants[0].original, mutants[-1].original) == ("a < b and c", "a < b")


def test_everything_that_runs_is_mutated_in_source_order():
    code = (
        "A = a < 0\n@wrap(b < 0)\nclass C:\n  size = c < 0\n  @property\n  async def m(self, d=d < 0):\n"
        "    def inner(): return lambda: e < 0\n    match f'{f < 0}':\n      case _ if g < 0: pass\n"
    )
    assert [(mutant.original[0], mutant.function) for mutant in planted(code, BOUNDARY).mutants] == [
        *[("a", "<module>"), ("b", "C"), ("c", "C"), ("d", "C.m")],
        *[("e", "C.m.inner"), ("f", "C.m"), ("g", "C.m")],
    ]


def test_emptied_body_belongs_to_its_function():
    (mutant,) = planted("class C:\n  def m(self): return self\n").mutants
    assert (mutant.operator, mutant.function) == ("empty-body", "C.m")


def test_syntax_newer_than_our_python():
    code = 'type Pair[T] = tuple[T, T]\ndef f[T](x: T): return f"{x["k"] < 1}", t"{x > 1}"\n'
    assert [mutant.replacement for mutant in planted(code, BOUNDARY).mutants] == ['x["k"] <= 1', "x >= 1"]


def test_ids_are_unique_and_outlive_edits_elsewhere():
    function = "def f(a):\n    return a < 1, a < 1\n"
    before = [mutant.id for mutant in planted(function).mutants]
    after = planted(f"def g(a):\n    return a < 1\n\n\n{function}").mutants

    assert all(re.fullmatch("[0-9a-f]{10}", id) for id in before)
    assert len({mutant.id for mutant in after}) == len(after)
    assert [mutant.id for mutant in after if mutant.function == "f"] == before


def test_ids_outlive_a_change_of_line_ends():
    code = "def f():\n    g()\n    h()\n"
    unix, windows = ([mutant.id for mutant in planted(text).mutants] for text in (code, code.replace("\n", "\r\n")))
    assert unix == windows != []


def test_files_can_be_planted_one_by_one():
    sources = [SourceFile(path, "x = a < 1\n", "utf-8") for path in ("a.py", "b.py")]
    together = plant(sources, DEFAULT, honour_pragmas=True).mutants
    assert together == [m for source in sources for m in plant([source], DEFAULT, honour_pragmas=True).mutants]
    assert len({mutant.id for mutant in together}) == len(together) == 6


def test_unparsable_file_is_named_and_the_rest_go_on():
    sources = [SourceFile("bad.py", "x = 1\ny = = 2\nz = 3\n", "utf-8"), SourceFile("good.py", "a < b", "utf-8")]
    result = plant(sources, DEFAULT, honour_pragmas=True)
    assert result.unparsable["bad.py"].startswith("line 2: invalid syntax")
    assert [mutant.file for mutant in result.mutants] == ["good.py"]


@pytest.mark.parametrize("code", ["x = 1)", "x = 'open", "x = 'a' b'b'", "\\\nx = = 1"])
def test_broken_code_of_any_kind_is_invalid_syntax(code):
    assert re.fullmatch(r"(line \d+: )?invalid syntax \((?!\w+ error:).+\)", planted(code).unparsable["m.py"])


@pytest.mark.parametrize("code", ["", "\n", "# only a comment", "\f", "()", "x = ()\n"])
def test_nothing_to_mutate(code):
    result = planted(code)
    assert (result.mutants, result.unparsable) == ([], {})


@pytest.mark.parametrize(
    "expression",
    ["+".join("a" * 1200), "+".join("a" * 30000), "[" * 5000 + "]" * 5000, "-" * 30000 + "a", "a" + "()" * 30000],
    ids=["long-sum", "huge-sum", "brackets", "signs", "calls"],
)
def test_very_deep_expression_is_reported(expression):
    assert re.fullmatch("line 2: .* nested too deeply", planted(f"\nx = {expression}\n").unparsable["m.py"])


def test_line_breaks_within_brackets_do_not_hide_a_deep_expression():
    assert "an expression is nested too deeply" in planted("x = (" + "a +\n" * 2000 + "a)").unparsable["m.py"]


def test_brackets_deeper_than_python_allows_are_reported():
    assert planted("[" * 201 + "]" * 201).unparsable == {"m.py": "line 1: an expression is nested too deeply"}


def test_operators_of_separate_statements_do_not_add_up():
    assert planted(("(a)" + ".b" * 40 + "\n") * 40, BOUNDARY).unparsable == {}


def test_brackets_in_strings_and_comments_are_no_nesting():
    deep = "(" * 300
    assert len(planted(f'\'{deep}\', """\n{deep}""", a < b  # {deep}', BOUNDARY).mutants) == 1


def test_long_but_ordinary_code_is_mutated():
    assert len(planted("x = " + " + ".join(["(a < b)"] * 200), BOUNDARY).mutants) == 200
    assert len(planted("x = [" + "-a.b < c, " * 2000 + "]", BOUNDARY).mutants) == 2000


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.parent.name)
def test_required_lines_get_a_mutant(case):
    wanted = {(entry["file"], entry["line"]) for entry in json.loads(case.read_bytes())["must_mutate"]}
    sources = [SourceFile.decode(path, (case.parent / path).read_bytes()) for path in {path for path, _ in wanted}]
    mutants = plant(sources, DEFAULT, honour_pragmas=True).mutants
    assert wanted <= {(m.file, m.line) for m in mutants if m.status != "ignored" and m.operator != "empty-body"}
