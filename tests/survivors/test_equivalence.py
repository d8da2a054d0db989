"""Each argument for equivalence, beside the near misses for which it does not hold."""

import textwrap

import pytest

from auditor.core.records import Mutant
from auditor.execution.vetting import Candidate
from auditor.project.source import SourceFile
from auditor.survivors.equivalence import mark_equivalent
from auditor.survivors.syntax import Syntax


def judged(body, old, new, head="", status="survived", breaks=None):
    text = f"{head}\ndef f(a, b):\n{textwrap.indent(body, '    ')}\n"
    start = text.rindex(old)
    place = dict.fromkeys(("line", "column", "end_line", "end_column"), 1)
    change = {"original": old, "replacement": new, "status": status, "breaks": breaks}
    mutant = Mutant(id="0", file="m.py", function="f", family="", operator="", **place, **change)
    edit = {"file": "m.py", "start": start, "end": start + len(old), "text": new}
    mark_equivalent([Candidate(mutant, SourceFile("m.py", text, "utf-8"), edit, (1, 1))], Syntax())
    return mutant


LONGEST = "best = 0\nfor word in a:\n    size = len(word)\n    if size > best:\n        best = size\nreturn best"
GUARDED = "n = len(a)\nif n == 0:\n    return b\nreturn n > 0"
MATCHED = "found = re.match('x', a)\nreturn found is None"
PRESET = "x = 0\nif a:\n    x = 5\nelse:\n    x = 7\nreturn x"


@pytest.mark.parametrize(
    ("body", "old", "new", "head", "reason"),
    [
        ("return a\nb(1)", "1", "2", "", "follows the `return` on line 3"),
        ("unused = 1\nreturn a", "1", "2", "", "Nothing reads"),
        (PRESET, "0", "1", "", "set again"),
        ("return len(a) >= 0", "0", "-1", "", "at least 0"),
        ("return len(a) % 2 < 2", "< 2", "<= 2", "", "from 0 to 1"),
        (GUARDED, "n > 0", "n >= 0", "", "the check on line 4"),
        (LONGEST, "size > best", "size >= best", "", "are equal"),
        ("n = len(a)\nreturn n if n < 9 else 9", "<", "<=", "", "are equal"),
        ("return list(sorted(a))", "list(sorted(a))", "sorted(a)", "", "new list"),
        (MATCHED, "found is None", "not found", "import re", "always true"),
        ("return 1 if P.search(a) is not None else 0", " is not None", "", "import re\nP = re.compile('x')", "match"),
    ],
)
def test_a_sound_argument_is_given_as_the_reason(body, old, new, head, reason):
    mutant = judged(body, old, new, head)
    assert mutant.status == "equivalent"
    assert reason in mutant.reason


@pytest.mark.parametrize(
    ("body", "old", "new", "head"),
    [
        ("if a:\n    return a\nb(1)", "1", "2", ""),
        ("unused = 1\nreturn locals()", "1", "2", ""),
        ("global kept\nkept = 1", "1", "2", ""),
        ("unused = b(1)", "1", "2", ""),
        ("x = 1\nreturn lambda: x", "1", "2", ""),
        ("x = 1\nx += a", "1", "2", ""),
        ("x = 0\nif a:\n    x = 5\nreturn x", "0", "1", ""),
        ("try:\n    x = 0\n    x = a()\nexcept OSError:\n    pass\nreturn x", "0", "1", ""),
        ("for _ in a:\n    x = 0\n    if b:\n        break\n    x = 5\nreturn x", "0", "1", ""),
        ("return len(a) >= 0", "0", "1", ""),
        ("return len(a) >= 0", "0", "-1", "from sizes import len"),
        ("return len(a) >= 0", "0", "-1", "from sizes import *"),
        ("return len(a) - 1 >= 0", ">= 0", ">= -1", ""),
        ("return a % 2 < 2", "< 2", "<= 2", ""),
        ("for i in range(b, 5):\n    a(i >= 0)", "0", "-1", ""),
        ("if a == 0:\n    return b\nreturn a > 0", ">", ">=", ""),  # `a` may define == and >= as it likes
        (GUARDED.replace("return n", "n -= 1\nreturn n"), "n > 0", "n >= 0", ""),
        (GUARDED.replace("return b", "b()"), "n > 0", "n >= 0", ""),
        ("return a if a > b else b", ">", ">=", ""),  # 1 and 1.0
        (LONGEST.replace("len(word)", "word / 2"), "size > best", "size >= best", ""),
        (LONGEST.replace("best = size", "best = size\n        b(word)"), "size > best", "size >= best", ""),
        ("return list(a)", "list(a)", "a", ""),
        ("return tuple(sorted(a))", "tuple(sorted(a))", "sorted(a)", ""),
        (MATCHED, "found is None", "not found", "import rules as re"),
        ("found = b.match(a)\nreturn found is None", "found is None", "not found", "import re"),
        ("return re.match('x', a) is not None", " is not None", "", "import re"),
    ],
)
def test_a_near_miss_stays_a_survivor(body, old, new, head):
    assert judged(body, old, new, head).status == "survived"


def test_what_a_test_or_a_hidden_check_has_caught_is_never_equivalent():
    assert judged(PRESET, "0", "1", status="killed").status == "killed"
    assert judged(PRESET, "0", "1", breaks=["rule"]).status == "survived"
