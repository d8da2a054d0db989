"""Results that use every part of a report: taught, graded, awkward and large."""

from msgspec.structs import replace
from sample_results import SOURCE, mutant, result_of, typical_result

from auditor.core.records import CaseRecord, Finding, ImportEdge, ImportGraph, NextTest, OperatorNote, Witness
from auditor.results.model import Grade, GradedBehaviour, GradedBug, GradeRow

CALL = "total([7], 7)"
TEST = f"from shop.cart import total\n\n\ndef test_total_at_the_threshold():\n    assert {CALL} == 7\n"
EXPLANATION = "3 tests reach `amount >= free_from`, none with the two equal."
LESSON = "Test with both sides equal."
REFERENCE_DIFF = "- if start <= reference_end:\n+ if start < reference_end:"

# Markup of every format, and characters that XML, UTF-8 or a terminal cannot take.
AWKWARD = (
    "</script></details><img src=x> <!-- ]]> &amp; \"' `a`` | \\| **b** [c](d) @e #1 {0} {{7*7}} %0A, :: "
    "\x1b[31m\x00\u202e\udcff\uffff\U0001f600\r\n::error::f\n# g\n```"
)


def taught_result(**fields):
    result = typical_result()
    survivor, killed = result.mutants[:2]
    survivor.explanation, survivor.witness = EXPLANATION, Witness(CALL, TEST)
    killed.killed_by = ["tests/test_cart.py::test_fee", "tests/test_cart.py::test_again"]
    result.mutants[2].killed_by = ["tests/test_cart.py::test_fee"]
    result.mutants.insert(0, mutant("a0000000", "return amount", "return +amount", inputs_tried=500))
    result.files[0].covered_lines, result.files[0].missed_lines = [1, 4, 5, 6, 7, 8, 11], [12, 13]
    result.files[0].missed_branches = [(6, 7)]
    graph = ImportGraph(
        tests=["tests/test_cart.py"],
        modules=["shop/cart.py", "shop/tax.py", "shop/export.py"],
        edges=[
            ImportEdge("tests/test_cart.py", "tests/conftest.py", "conftest", True),
            ImportEdge("tests/test_cart.py", "shop/cart.py", "import", True),
            ImportEdge("shop/cart.py", "shop/tax.py", "import", False),
        ],
        unreached=["shop/export.py"],
    )
    taught = {
        "score": 40.0,
        "matrix": True,
        "import_graph": graph,
        "cases": [CaseRecord(id=f"tests/test_cart.py::test_{n}", outcome="passed") for n in ("fee", "again", "idle")],
        "next_tests": [NextTest("Test `total` at the threshold", LESSON, ["aa110000"], "shop/cart.py", 6, TEST)],
    }
    return replace(result, **taught | fields)


def graded_result(view="staff", **fields):
    grade = Grade(
        task="cart",
        title="Free delivery",
        points=2,
        max_points=5,
        pass_mark=4,
        view=view,
        rows=[
            GradeRow(id="count", title="Four or more tests", points=2, max_points=2, passed=True, evidence="4 ran."),
            GradeRow(id="edge", title="The edge is tested", max_points=3, mandatory=True, evidence="None is on it."),
        ],
        behaviours=[GradedBehaviour(id="edge", title="The threshold ships free", correct=True, tested=False)],
        bugs=[GradedBug(id="edge", title="The threshold pays", hint="Try the threshold.", diff=REFERENCE_DIFF)],
        prompts=["Does the report explain the fix?"],
    )
    return taught_result(**{"command": "grade", "verdict": "fail", "grade": grade} | fields)


def awkward_result():
    """AWKWARD in every text that comes from the audited project or from a packet."""
    text = f"x = '\U0001f600' + {AWKWARD}\n{SOURCE}"
    names = {"file": AWKWARD, "function": AWKWARD, "family": AWKWARD, "operator": AWKWARD, "text": text}
    finding = Finding(
        code="no-assertion", severity="error", message=AWKWARD, file=AWKWARD, line=1, test=AWKWARD, evidence=AWKWARD
    )
    grade = Grade(
        task=AWKWARD,
        rows=[GradeRow(id="a", title=AWKWARD, evidence=AWKWARD, remedy=AWKWARD, mandatory=True)],
        behaviours=[GradedBehaviour(id="a", title=AWKWARD, group=AWKWARD, counterexample=AWKWARD)],
        bugs=[GradedBug(id="a", title=AWKWARD, hint=AWKWARD, diff=AWKWARD, caught_by=[AWKWARD])],
        left_out_tests=[AWKWARD],
        prompts=[AWKWARD],
    )
    return result_of(
        mutant("01", "+", "-", explanation=AWKWARD, witness=Witness(AWKWARD, AWKWARD), breaks=["a"], **names),
        mutant("02", "10", AWKWARD, status="killed", killed_by=[AWKWARD], **names),
        mutant("03", "5", "6", status="ignored", reason=AWKWARD, **names),
        text=text,
        verdict="fail",
        findings=[finding],
        notices=[AWKWARD],
        operators={AWKWARD: OperatorNote(AWKWARD, AWKWARD, AWKWARD)},
        next_tests=[NextTest(AWKWARD, AWKWARD, ["01"], AWKWARD, 1, AWKWARD)],
        import_graph=ImportGraph(["t.py"], [AWKWARD], [ImportEdge("t.py", AWKWARD, "import", True)]),
        matrix=True,
        grade=grade,
    )


def large_result(count):
    """A hundred mutants to a file, of which every third survives."""
    pattern = mutant("0")
    return result_of(
        *(
            replace(pattern, id=f"{n:08x}", file=f"shop/m{n // 100}.py", status="killed" if n % 3 else "survived")
            for n in range(count)
        )
    )
