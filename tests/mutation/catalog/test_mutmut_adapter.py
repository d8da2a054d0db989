"""The contract with mutmut's internal operator table. A failure here means that its range in pyproject.toml moved."""

import ast
import re
import subprocess
import sys

import pytest

from auditor.mutation.catalog.load import load_catalog
from auditor.mutation.catalog.mutmut_adapter import operator_table
from auditor.mutation.catalog.mutmut_types import operators_of_types
from auditor.mutation.planting.exemptions import Exemptions, is_exempt
from auditor.mutation.planting.stage import plant
from auditor.project.source import SourceFile

MUTMUT = load_catalog(["mutmut"])

SAMPLE = """\
def sample(text, items, limit=3, name="Name"):
    total: int = 0; nothing = None
    for item in deepcopy(items):
        if not item or item is None and len(items[1:]) > 2:
            continue
        if (item  # why
                not in (1, 2.5, 3j)) and isinstance(item, int):
            break
        total += -item ** 2 % ~limit; total <<= 1
    parts = text.lower().split(
        ",",  # separator
        maxsplit=1,
    )
    table = dict(a=True, b=lambda: None, c=lambda x: x[0] <= 1 != x)
    match total:
        case -1 | "Low":
            return f"{total + 1}"
        # next
        case 2 if limit:
            print(*parts, r"\\dA", b"Raw")
        case _:
            pass
    return table if total or limit else (not total) * 2


class Shape:
    @staticmethod
    def area(width, height):
        return max(width * height // 2, 1 | width)
"""

REAL_MUTMUT = """
import ast, sys
from mutmut.mutation.file_mutation import create_mutations
module, mutations, *_ = create_mutations("m.py", sys.stdin.read())
for mutation in mutations:
    print(ast.dump(ast.parse(module.deep_replace(mutation.original_node, mutation.mutated_node).code)))
"""


def planted(code):
    source = SourceFile("m.py", code, "utf-8")
    return [source.with_mutant(mutant) for mutant in plant([source], MUTMUT, honour_pragmas=True).mutants]


def test_catalogue_names_every_mutation_type():
    assert {operator.function for operator in MUTMUT.operators} == {f"mutmut:{name}" for _, name, _ in operator_table()}


def test_same_mutants_as_mutmut_inside_functions(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.mutmut]\nsource_paths = ["m.py"]\n')
    theirs = subprocess.check_output([sys.executable, "-c", REAL_MUTMUT], input=SAMPLE, text=True, cwd=tmp_path)
    ours = [ast.dump(ast.parse(code)) for code in planted(SAMPLE)]

    assert len(ours) > 80
    assert sorted(ours) == sorted(theirs.splitlines())


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("LIMIT = 1", ["LIMIT = None", "LIMIT = 2"]),
        ("@cache\ndef f(): return 1", ["@cache\ndef f(): return 2"]),
        ("def f(x=-y): pass", ["def f(x=+y): pass"]),
        ("while x: break", []),
        ("from copy import deepcopy", []),
    ],
)
def test_beyond_where_mutmut_goes(code, expected):
    assert planted(code) == expected


def test_operators_load_without_the_rest_of_mutmut(tmp_path):
    (tmp_path / "pyproject.toml").write_text("not TOML, so reading it would fail")
    script = (
        "import sys; from auditor.mutation.catalog.mutmut_adapter import operator_table; assert operator_table();"
        "print([name for name in sys.modules if name.startswith(('mutmut', 'libcst.matchers'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True, cwd=tmp_path).strip() == "[]"
    assert [path.name for path in tmp_path.iterdir()] == ["pyproject.toml"]


@pytest.mark.parametrize(
    ("patterns", "types"),
    [
        (["split", "case 2", "not in"], ["string"]),
        (["maxsplit", r"if \(item", "# next", r"total \+="], ["operator"]),
        (["separator", "match total", "^def", "break"], ["assignment", "string.lower"]),
    ],
)
def test_its_settings_leave_out_what_they_do_in_mutmut(tmp_path, patterns, types):
    settings = f"do_not_mutate_patterns = {patterns}\ndisable_mutation_types = {types}".replace("\\\\", "\\")
    (tmp_path / "pyproject.toml").write_text(f'[tool.mutmut]\nsource_paths = ["."]\n{settings}\n')
    real = subprocess.run(
        [sys.executable, "-c", REAL_MUTMUT], input=SAMPLE, cwd=tmp_path, capture_output=True, text=True, check=True
    )
    source = SourceFile("m.py", SAMPLE, "utf-8")
    exemptions = Exemptions(tuple(map(re.compile, patterns)), operators_of_types(types))
    mutants = plant([source], MUTMUT, honour_pragmas=True, exemptions=exemptions).mutants
    ours = {ast.dump(ast.parse(source.with_mutant(mutant))) for mutant in mutants if mutant.status != "ignored"}
    assert any(map(is_exempt, mutants))
    assert ours == set(real.stdout.splitlines())
