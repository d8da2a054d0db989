"""mutmut's `do_not_mutate_patterns` and `disable_mutation_types` on our own catalogue."""

import re

from auditor.mutation import load_catalog, plant
from auditor.mutation.catalog.mutmut_types import operators_of_types
from auditor.mutation.planting.exemptions import Exemptions
from auditor.project import SourceFile

DEFAULT = load_catalog(["default"])


def reasons(code, exemptions):
    planted = plant([SourceFile("m.py", code, "utf-8")], DEFAULT, honour_pragmas=True, exemptions=exemptions)
    return {(mutant.line, mutant.operator): mutant.reason for mutant in planted.mutants}


def test_a_pattern_covers_the_expressions_that_start_on_its_line_and_what_would_remove_them():
    code = "def f(a):\n    track(\n        a < b,\n    )\n    return a > b\n"
    found = reasons(code, Exemptions(patterns=(re.compile(r"track\("),)))
    assert found[3, "lt-to-le"] == found[2, "drop-call"] == found[2, "empty-body"] == "do_not_mutate_patterns"
    assert found[5, "gt-to-ge"] is None


def test_a_type_disables_the_operators_that_make_its_kind_of_edit():
    found = reasons("x = not a < 5\n", Exemptions(operators=operators_of_types(["operator"])))
    assert found[1, "lt-to-le"] == found[1, "drop-not"] == "disable_mutation_types"
    assert found[1, "integer-plus-one"] is None


def test_every_operator_that_a_type_stands_for_exists():
    catalog = load_catalog(["default", "mutmut"])
    types = [each.function.removeprefix("mutmut:") for each in catalog.operators if each.family == "mutmut"]
    assert operators_of_types(types) <= {each.name for each in catalog.operators}
